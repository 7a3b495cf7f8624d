from reticent.cli.main import main

main()
