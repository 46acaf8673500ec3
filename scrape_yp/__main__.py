from scrape_yp.cli import main

main()
