import pandas as pd
from harness import KEYS, Folder


class SparkFolder(Folder):
    def arguments(self, command, *extra):
        return super().arguments(command, "--target", "spark", *extra)

    def use(self, panel=None, **settings):
        # The session outlives a test's working folder, so it gets absolute paths.
        paths = {"path": "panel.parquet", "output_dir": self.outputs}
        paths = {name: str(self.path / settings.get(name, default)) for name, default in paths.items()}
        return super().use(panel, **settings | paths)

    def files(self):
        return {file: file.read_bytes() for file in self.outputs.glob("[!.]*/**/*") if file.is_file()}


def report(folder):
    path = folder.outputs / "scaling_report.csv"
    (file,) = path.glob("*.csv") if path.is_dir() else [path]
    assert file.read_bytes().startswith(b"\xef\xbb\xbffeature,")
    return pd.read_csv(file)


def assert_same(actual, expected, keys=KEYS, tolerance=1e-9, **options):
    assert len(expected), "the reference is empty"
    if keys:
        actual, expected = (table.sort_values(keys, ignore_index=True) for table in (actual, expected))
    pd.testing.assert_frame_equal(actual, expected, rtol=tolerance, atol=tolerance, **options)
