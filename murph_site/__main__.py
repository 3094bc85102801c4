from murph_site.cli import main

main()
