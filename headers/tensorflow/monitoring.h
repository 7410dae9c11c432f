// Gauges and samplers are made and used as counters are, with one argument for each label.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "checks.h"

namespace tensorflow_adapters {

namespace checks {

// A metric whose name is taken is not registered, and says so only in its status.
template <class Metric>
std::unique_ptr<Metric> registered(Metric* made) {
  std::unique_ptr<Metric> metric(made);
  raise_if_failed(metric->GetStatus());
  return metric;
}

template <class Sampler, class... Labels>
std::unique_ptr<Sampler> new_sampler(const char* name, const char* description, std::unique_ptr<tsl::monitoring::Buckets> buckets, Labels... labels) {
  require(buckets != nullptr, "a sampler needs buckets");
  return registered(Sampler::New({name, description, labels...}, std::move(buckets)));
}

}  // namespace checks

namespace of_gauge_0 {

template <class Gauge>
std::unique_ptr<Gauge> New(const char* name, const char* description) {
  return checks::registered(Gauge::New(name, description));
}

}  // namespace of_gauge_0

namespace of_gauge_1 {

template <class Gauge>
std::unique_ptr<Gauge> New(const char* name, const char* description, const char* label) {
  return checks::registered(Gauge::New(name, description, label));
}

}  // namespace of_gauge_1

namespace of_gauge_2 {

template <class Gauge>
std::unique_ptr<Gauge> New(const char* name, const char* description, const char* label, const char* second_label) {
  return checks::registered(Gauge::New(name, description, label, second_label));
}

}  // namespace of_gauge_2

namespace of_sampler_0 {

template <class Sampler>
std::unique_ptr<Sampler> New(const char* name, const char* description, std::unique_ptr<tsl::monitoring::Buckets> buckets) {
  return checks::new_sampler<Sampler>(name, description, std::move(buckets));
}

}  // namespace of_sampler_0

namespace of_sampler_1 {

template <class Sampler>
std::unique_ptr<Sampler> New(const char* name, const char* description, const char* label, std::unique_ptr<tsl::monitoring::Buckets> buckets) {
  return checks::new_sampler<Sampler>(name, description, std::move(buckets), label);
}

}  // namespace of_sampler_1

namespace of_sampler_2 {

template <class Sampler>
std::unique_ptr<Sampler> New(const char* name, const char* description, const char* label, const char* second_label,
                             std::unique_ptr<tsl::monitoring::Buckets> buckets) {
  return checks::new_sampler<Sampler>(name, description, std::move(buckets), label, second_label);
}

}  // namespace of_sampler_2

namespace of_buckets {

/// The bounds are `scale`, and then each `growth_factor` times the last.
inline std::unique_ptr<tsl::monitoring::Buckets> Exponential(double scale, double growth_factor,
                                                             unsigned short bucket_boundary_count) {
  checks::require(scale > 0 && growth_factor > 1 && bucket_boundary_count > 0, "the bounds would not grow");
  std::vector<double> bounds{scale};
  while (bounds.size() < bucket_boundary_count) bounds.push_back(bounds.back() * growth_factor);
  return tsl::monitoring::Buckets::Explicit(std::move(bounds));
}

}  // namespace of_buckets

namespace of_metric_registry {

inline std::unique_ptr<tsl::monitoring::CollectedMetrics> CollectMetrics(
    const tsl::monitoring::CollectionRegistry& self) {
  return self.CollectMetrics({});
}

}  // namespace of_metric_registry
}  // namespace tensorflow_adapters
