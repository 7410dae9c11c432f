"""What do the standard library's names mean? Its bodies are huge and say nothing that this table does not."""

from functools import cache

from msgspec import Struct

from bindwright.model import Kind, Type


def _names(text: str, prefix: str = "") -> frozenset[str]:
    return frozenset(prefix + name for name in text.split())


# Classes.
CONTIGUOUS = _names("vector basic_string valarray", "std::")  # growing moves every element
SUBSCRIPTED = CONTIGUOUS | _names("array deque span basic_string_view", "std::")  # `[]` does not check
MAPS = _names("map multimap unordered_map unordered_multimap", "std::")
NODE_BASED = MAPS | _names("set multiset unordered_set unordered_multiset list forward_list", "std::")
CONTAINERS = CONTIGUOUS | NODE_BASED | _names("deque queue stack priority_queue", "std::")
SMART_POINTERS = _names("unique_ptr shared_ptr __shared_ptr __shared_ptr_access", "std::")
OWNERS = CONTAINERS | SMART_POINTERS | _names("optional variant any", "std::")  # their contents can move or go
OPAQUE = _names("function any thread jthread packaged_task promise future", "std::")  # they hide what they hold
_VIEWS = ("view", "span", "iterator", "reference_wrapper", "initializer_list")

# Methods. One that is neither const nor named here may do anything to its own container.
LOOKING = _names(
    "begin end rbegin rend data front back top at find lower_bound upper_bound equal_range before_begin value get "
    "operator* operator-> operator[]"
)
GROWING = _names("push_back emplace_back push_front emplace_front push append operator+= reserve shrink_to_fit rehash")
INSERTING = _names("insert emplace emplace_hint try_emplace insert_or_assign insert_after emplace_after")
SHRINKING = _names("pop_back pop_front pop clear reset release resize")
REMOVING = _names("erase remove remove_if erase_after extract")
RETURNING_THIS = _names("operator= operator++ operator-- operator+= operator-= operator<< append")
SIZED = _names("assign append write read insert")  # with constructors, these take a pointer and then its length

# Free functions.
PASSING_ON = _names(
    "move forward move_if_noexcept as_const addressof __addressof launder min max clamp "
    "static_pointer_cast dynamic_pointer_cast const_pointer_cast"
)
LOOKING_INTO = _names("begin end cbegin cend rbegin rend data get get_if any_cast")
INSERTERS = _names("back_inserter front_inserter inserter")
ALLOCATING = _names("make_unique make_shared make_unique_for_overwrite")
WRAPPING = _names("make_pair make_tuple make_optional make_any")
REFERRING = _names("tie forward_as_tuple ref cref")
BINDING = _names("bind bind_front")
EXCHANGING = _names("swap exchange")
CALLING = _names("async invoke apply visit call_once construct_at")
COUNTED = _names("copy_n fill_n generate_n for_each_n uninitialized_copy_n uninitialized_fill_n")
PARALLEL = _names(  # every further iterator is as long as the first range
    "copy copy_n move transform inner_product partial_sum adjacent_difference reverse_copy swap_ranges "
    "uninitialized_copy uninitialized_copy_n inclusive_scan exclusive_scan transform_reduce replace_copy"
)
WRITING = ("copy", "move", "transform", "fill", "replace", "generate", "merge", "set_", "uninitialized")  # prefixes

# Waiting.
_LOCKING = _names("lock lock_shared try_lock_for try_lock_until try_lock_shared_for try_lock_shared_until")
_WAITING = _names("wait wait_for wait_until")
_MUTEXES = "mutex timed_mutex recursive_mutex recursive_timed_mutex shared_mutex shared_timed_mutex"
_GUARDS = _names("lock_guard unique_lock scoped_lock shared_lock", "std::")
_WAITING_METHODS = {
    **dict.fromkeys(_names(_MUTEXES, "std::") | _GUARDS, _LOCKING),
    **dict.fromkeys(
        _names("condition_variable condition_variable_any atomic atomic_flag __atomic_base", "std::"), _WAITING
    ),
    **dict.fromkeys(_names("future shared_future __basic_future", "std::"), _WAITING | {"get"}),
    **dict.fromkeys(_names("latch barrier", "std::"), _WAITING | {"arrive_and_wait"}),
    **dict.fromkeys(_names("thread jthread", "std::"), _names("join")),
    "std::counting_semaphore": _names("acquire try_acquire_for try_acquire_until"),
}
_WAITING_FUNCTIONS = _names("sleep_for sleep_until yield lock async")
JOINED_WHEN_DESTROYED = _names("jthread future", "std::")
WAITING_C_FUNCTIONS = _names(
    "sleep usleep nanosleep clock_nanosleep pause sched_yield poll ppoll select pselect epoll_wait epoll_pwait "
    "wait waitpid waitid system flock accept accept4 connect recv recvfrom recvmsg sigwait "
    "sem_wait sem_timedwait pthread_join pthread_cond_wait pthread_cond_timedwait pthread_barrier_wait "
    "pthread_mutex_lock pthread_mutex_timedlock pthread_rwlock_rdlock pthread_rwlock_wrlock pthread_spin_lock "
    "thrd_join thrd_sleep mtx_lock mtx_timedlock cnd_wait cnd_timedwait"
)


class CFunction(Struct, frozen=True):
    """Each number is an argument's position."""

    reads: tuple[int, ...] = ()
    writes: tuple[int, ...] = ()
    size: tuple[int, ...] = ()  # their product is how many bytes are read and written; with none, that is not known
    scans: tuple[int, ...] = ()  # text that is read up to its NUL
    frees: bool = False  # the first argument
    allocates: bool = False
    never_returns: bool = False


def _each(names: str, function: CFunction) -> dict[str, CFunction]:
    return dict.fromkeys(names.split(), function)


# A pointer that one of these returns is into its first argument, unless it allocates.
C_FUNCTIONS = {
    **_each("memcpy memmove", CFunction(reads=(1,), writes=(0,), size=(2,))),
    **_each("memset", CFunction(writes=(0,), size=(2,))),
    **_each("memcmp", CFunction(reads=(0, 1), size=(2,))),
    **_each("memchr strnlen", CFunction(reads=(0,))),
    **_each("strncmp strncasecmp", CFunction(reads=(0, 1))),
    **_each("strlen wcslen strchr strrchr atoi atol atoll atof puts fputs", CFunction(scans=(0,))),
    **_each("strcmp strcasecmp strstr strspn strcspn strpbrk wcscmp", CFunction(scans=(0, 1))),
    **_each("strcpy strcat", CFunction(writes=(0,), scans=(1,))),
    **_each("sprintf vsprintf strncat", CFunction(writes=(0,))),
    **_each("strncpy", CFunction(writes=(0,), size=(2,))),
    **_each("snprintf vsnprintf", CFunction(writes=(0,), size=(1,))),
    **_each("fread", CFunction(writes=(0,), size=(1, 2))),
    **_each("fwrite", CFunction(reads=(0,), size=(1, 2))),
    **_each("qsort", CFunction(reads=(0,), writes=(0,), size=(1, 2))),
    **_each("printf fprintf", CFunction()),
    **_each("malloc calloc aligned_alloc", CFunction(allocates=True)),
    **_each("strdup", CFunction(scans=(0,), allocates=True)),
    **_each("strndup", CFunction(reads=(0,), allocates=True)),
    **_each("realloc", CFunction(frees=True, allocates=True)),
    **_each("free", CFunction(frees=True)),
    **_each("abort __assert_fail terminate trap unreachable", CFunction(never_returns=True)),
}


def is_view(type: Type) -> bool:
    """Say whether it is a standard class that points at elements which it does not own."""
    return type.is_standard and any(word in type.template.lower() for word in _VIEWS)


def hides_contents(type: Type) -> bool:
    """Say whether a search of a standard object would miss the addresses that it holds."""
    name = type.template or type.name
    return name in OPAQUE or name in SMART_POINTERS


def may_be_shared_with_threads(type: Type) -> bool:
    name = type.template or type.name
    return hides_contents(type) or name in _WAITING_METHODS or "atomic" in name or "stream" in name


def waits(owner: str, name: str, *, is_constructor: bool) -> bool:
    """Say whether a call waits, sleeps, joins or takes a lock. `owner` is empty for a free function."""
    if not owner:
        return name in _WAITING_FUNCTIONS or name in WAITING_C_FUNCTIONS
    return owner in _GUARDS if is_constructor else name in _WAITING_METHODS.get(owner, ())


def calls_anything(owner: str, name: str) -> bool:
    """Say whether it runs a callable that the body may not show."""
    return name == "operator()" and owner in OPAQUE if owner else name in _names("invoke apply call_once")


def has_plain_deleter(smart_pointer: Type) -> bool:
    return all(part.template == "std::default_delete" for part in smart_pointer.parts[1:])


def fixed_size(sequence: Type) -> int:
    """Return the N of a `std::array`, and 0 for anything else."""
    last = sequence.name.rpartition(",")[2].strip(" >UL")
    return int(last) if sequence.template == "std::array" and last.isdigit() else 0


@cache
def held_by_value(type: Type) -> tuple[Type, ...]:
    """Return a type and, if it is a standard container or wrapper, all that it holds by value."""
    holds_parts = type.kind is Kind.ARRAY or (
        type.kind is Kind.RECORD and type.is_standard and not is_view(type) and type.template not in SMART_POINTERS
    )
    return (type, *(held for part in type.parts if holds_parts for held in held_by_value(part)))
