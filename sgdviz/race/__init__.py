"""A scene turned into runs, a clock, scoreboard rows and the views' figures. No Qt."""
