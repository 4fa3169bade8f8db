from toolcourse.cli import main

main()
