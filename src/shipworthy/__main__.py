from shipworthy.cli.main import main

main()
