// An object that was moved or never initialised raises, as does what it lent.
#pragma once
#include <memory>
#include <vector>
namespace demo {
struct Part { int n = 1; };
struct Job { Part part; };
inline int eat(std::unique_ptr<Job> job, int n = 0) { return job ? job->part.n : -1; }
inline int eat_all(std::vector<std::unique_ptr<Job>> jobs) { return jobs.size(); }
inline int peek(const std::unique_ptr<Job>& job) { return job->part.n; }
inline std::shared_ptr<Job> shared;
struct Token { Token() = default; Token(Token&&) = default; int n = 2; };
inline int spend(Token token) { return token.n; }
inline int need(const Part& part) { return part.n; }
__attribute__((nonnull)) inline int must(Part* part) { return part->n; }
struct Self : std::enable_shared_from_this<Self> { std::shared_ptr<Self> me() { return shared_from_this(); } };
}
