# Copy this to .github/workflows/. It fails when generated/ is stale, and offers the new tree as a patch.
name: Bindings
on: [push, pull_request]
permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install the bindwright that pyproject.toml names
        run: python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["build-system"]["requires"], sep="\n")' | pip install -r /dev/stdin
      - run: bindwright check bindwright.toml --out generated
      - if: failure()
        run: |
          bindwright generate bindwright.toml --out generated
          git add --all generated
          git diff --cached > regenerated.patch
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: regenerated
          path: regenerated.patch
