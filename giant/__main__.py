from giant.cli import main

main()
