from dialman.cli import main

main()
