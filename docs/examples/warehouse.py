"""The `example` preset at work."""

import example


class Clerk(example.Listener):
    def stored(self, item: example.Item) -> None:
        print(f"stored {item.name}")


shelf = example.create_shelf(limit=10)
shelf.watch(Clerk())
shelf.store(example.Item("flour", weight=2.5))
shelf.store(example.Item("peas", zone=example.Zone.Frozen))
shelf.items()[0].weight += 1
print(f"{len(shelf)} items weigh {shelf.weight()} kg")
assert shelf.weight() == example.total([3.5, 1]) == 4.5

try:
    shelf.store(example.Item("anvil", 50))
except example.Overloaded as error:
    print(f"refused: {error}")
