from sgdviz.cli.commands import main

raise SystemExit(main())
