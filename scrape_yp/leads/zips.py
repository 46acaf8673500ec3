"""Migration 0006 imports this name from here, and a released migration is never edited."""

from scrape_yp.places.zips import letters as letters
