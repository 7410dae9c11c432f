import case

money = case.model.Money()
assert (money + money).cents == 10
assert str(money) == "5c", str(money)
