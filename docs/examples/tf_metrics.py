"""Keep a counter, a gauge and a sampler, and collect them from the registry."""

from tensorflow_cpp import monitoring

requests = monitoring.Counter1.New("/shop/requests", "Requests that were served", "page")
version = monitoring.StringGauge0.New("/shop/version", "The version that is running")
waits = monitoring.Sampler0.New("/shop/waits", "Seconds of waiting", monitoring.Buckets.Exponential(1.0, 2.0, 4))

version.GetCell().Set("1.2")
for page, seconds in ("home", 0.5), ("cart", 3.0), ("home", 3.5):
    requests.GetCell(page).IncrementBy(1)
    waits.GetCell().Add(seconds)

collected = monitoring.CollectionRegistry.Default().CollectMetrics().point_set_map
print(sorted((point.labels[0].value, point.int64_value) for point in collected["/shop/requests"].points))
print(collected["/shop/version"].points[0].string_value)
histogram = collected["/shop/waits"].points[0].histogram_value
print(histogram.sum(), list(histogram.bucket()))
