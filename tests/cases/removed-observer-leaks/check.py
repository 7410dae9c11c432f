import weakref

import case

subject = case.Subject()
stays, goes = case.Observer(), case.Observer()
subject.add(stays)
subject.add(goes)
subject.remove(goes)
stays, goes = weakref.ref(stays), weakref.ref(goes)
assert stays() and not goes()
