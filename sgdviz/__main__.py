from sgdviz.cli import main

raise SystemExit(main())
