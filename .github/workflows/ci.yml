name: CI
on: [push, pull_request]
permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # generated/ is made with this distribution's standard library.
    container: python:3.11-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: .ci/run
      - name: Regenerate
        if: failure()
        run: |
          scripts/regenerate
          git add --all generated
          git diff --cached --binary > regenerated.patch
          test -s regenerated.patch || rm regenerated.patch
      - name: Offer the regenerated tree as a patch
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: regenerated
          path: regenerated.patch
          if-no-files-found: ignore
