from bindwright.cli import main

main()
