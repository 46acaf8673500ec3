"""Overture's store, as a crawl or a check reads it."""

from collections.abc import Collection

from scrape_yp.fetch.files import FileClient
from scrape_yp.settings import Host
from scrape_yp.sources.overture import catalogue, data_file
from scrape_yp.sources.overture.catalogue import DataFile
from scrape_yp.sources.overture.data_file import Footer
from scrape_yp.sources.overture.places import Place


class Store:
    """Reads Overture's catalogue and files. Each method may raise `FetchError` or `Unreadable`."""

    def __init__(self, host: Host, client: FileClient) -> None:
        self._catalogue = host.base_url
        self._client = client

    def latest_release(self) -> str:
        content = self._client.whole(self._catalogue, catalogue.MAX_BYTES, reload=True)
        return catalogue.latest_release(content)

    def files(self, release: str) -> list[DataFile]:
        url = catalogue.index_url(self._catalogue, release)
        return catalogue.files_of_places(self._client.whole(url, catalogue.MAX_BYTES))

    def footer(self, file: DataFile) -> Footer:
        size = self._client.size(file.url)
        tail = self._client.stretch(file.url, range(max(size - data_file.TAIL, 0), size))
        start = size - data_file.footer_length(tail, size)
        return Footer(self._client.stretch(file.url, range(start, size)))

    def places(
        self,
        file: DataFile,
        footer: Footer,
        group: int,
        categories: Collection[str],
        ids: Collection[str] = (),
        names: Collection[str] = (),
    ) -> list[Place]:
        wanted = footer.stretches(group)
        stretches = {each.start: self._client.stretch(file.url, each) for each in wanted}
        return footer.places(group, stretches, categories, ids, names)
