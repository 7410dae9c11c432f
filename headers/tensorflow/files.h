// Files, and files of records.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "checks.h"

namespace tensorflow_adapters {

/// The base of a RandomAccessFile that is written in Python. Override `Read(offset, n)` to return at most `n` bytes.
class ReadableFile : public tsl::RandomAccessFile {
 public:
  absl::Status Read(std::uint64_t offset, std::size_t n, absl::Cord* cord) const override = 0;

  absl::Status Read(std::uint64_t offset, std::size_t n, absl::string_view* result, char* scratch) const final {
    absl::Cord bytes;
    absl::Status status = Read(offset, n, &bytes);
    *result = {scratch, std::string(bytes).copy(scratch, n)};
    return status.ok() && result->size() < n ? absl::OutOfRangeError("the file ends before that") : status;
  }
};

namespace checks {

// TensorFlow's own files crash if they are used after Close(), as a writer that is destroyed later will do.
class ClosableFile final : public tsl::WritableFile {
 public:
  explicit ClosableFile(std::unique_ptr<tsl::WritableFile> file) : file_(std::move(file)) {}

  absl::Status Append(absl::string_view data) override { return is_open_ ? file_->Append(data) : closed(); }
  absl::Status Flush() override { return is_open_ ? file_->Flush() : closed(); }
  absl::Status Sync() override { return is_open_ ? file_->Sync() : closed(); }
  absl::Status Tell(std::int64_t* position) override { return is_open_ ? file_->Tell(position) : closed(); }
  absl::Status Name(absl::string_view* result) const override { return file_->Name(result); }
  absl::Status Close() override { return std::exchange(is_open_, false) ? file_->Close() : absl::OkStatus(); }

 private:
  static absl::Status closed() { return absl::FailedPreconditionError("the file is closed"); }

  std::unique_ptr<tsl::WritableFile> file_;
  bool is_open_ = true;
};

inline void make_closable(std::unique_ptr<tsl::WritableFile>* file) {
  if (*file) *file = std::make_unique<ClosableFile>(std::move(*file));
}

}  // namespace checks

namespace of_record_reader {

/// Unlike C++'s, it reads through a buffer even if the options ask for none.
template <class Reader>
Reader __init__(tsl::RandomAccessFile* file, tsl::io::RecordReaderOptions options = {}) {
  constexpr std::int64_t kUsualBufferSize = 64 << 10;
  if (options.buffer_size <= 0) options.buffer_size = kUsualBufferSize;
  return Reader(file, options);
}

}  // namespace of_record_reader

namespace of_random_record_reader {

/// The next few records from `offset`, and the offset after them. There are none at the end of the file.
inline std::pair<std::vector<tsl::tstring>, std::uint64_t> ReadSomeRecords(tsl::io::RecordReader& self,
                                                                           std::uint64_t offset) {
  constexpr std::uint64_t kEnoughBytes = 64 << 10;
  std::vector<tsl::tstring> records;
  for (std::uint64_t start = offset; offset - start < kEnoughBytes;) {
    tsl::tstring record;
    absl::Status status = self.ReadRecord(&offset, &record);
    // The records before a damaged one are returned first, and the next call raises.
    if (records.empty() && !absl::IsOutOfRange(status)) checks::raise_if_failed(status);
    if (!status.ok()) break;
    records.push_back(std::move(record));
  }
  return {std::move(records), offset};
}

}  // namespace of_random_record_reader
}  // namespace tensorflow_adapters
