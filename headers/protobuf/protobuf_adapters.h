// Methods for every message: what Python expects, and what protobuf once had and has dropped.
#pragma once

#include <google/protobuf/arena.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/message.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/unknown_field_set.h>
#include <google/protobuf/util/message_differencer.h>

#include <cstdint>
#include <stdexcept>
#include <string>

namespace protobuf_adapters {

using google::protobuf::TextFormat;
using google::protobuf::io::ArrayInputStream;
using google::protobuf::io::ArrayOutputStream;
using google::protobuf::io::CodedInputStream;

/// Closing it writes out what it has buffered. Its base's own constructor is a template.
class CodedOutputStream final : public google::protobuf::io::CodedOutputStream {
 public:
  explicit CodedOutputStream(google::protobuf::io::ZeroCopyOutputStream& stream)
      : google::protobuf::io::CodedOutputStream(&stream) {}
};

/// An output stream that grows as it is written. Close a CodedOutputStream on it before reading.
class BytesOutputStream final : public google::protobuf::io::ZeroCopyOutputStream {
 public:
  BytesOutputStream() = default;
  bool Next(void** data, int* size) override { return stream_.Next(data, size); }
  void BackUp(int count) override { stream_.BackUp(count); }
  std::int64_t ByteCount() const override { return stream_.ByteCount(); }
  const std::string& value() const { return bytes_; }

 private:
  std::string bytes_;
  google::protobuf::io::StringOutputStream stream_{&bytes_};
};

namespace of_messages {

using google::protobuf::Message;

inline bool __eq__(const Message& self, const Message& other) {
  return self.GetDescriptor() == other.GetDescriptor() &&
         google::protobuf::util::MessageDifferencer::Equals(self, other);
}

inline std::string __str__(const Message& self) {
  std::string text;
  (void)google::protobuf::TextFormat::PrintToString(self, &text);
  return text;
}

/// The message in protobuf's text format.
inline std::string to_text(const Message& self) { return __str__(self); }

/// Replaces the message with what the text, which is in protobuf's text format, describes.
inline void ParseFromText(Message& self, const std::string& text) {
  struct FirstError : google::protobuf::io::ErrorCollector {
    void RecordError(int line, int column, absl::string_view message) override {
      if (text.empty()) text = std::to_string(line + 1) + ":" + std::to_string(column + 1) + ": " + std::string(message);
    }
    std::string text;
  } error;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  // By default there is no limit, and deep enough text would overflow the stack.
  parser.SetRecursionLimit(google::protobuf::io::CodedInputStream::GetDefaultRecursionLimit());
  if (!parser.ParseFromString(text, &self)) throw std::invalid_argument(error.text);
}

/// The .proto file that declares this message.
inline std::string proto_file(const Message& self) { return std::string(self.GetDescriptor()->file()->name()); }

/// The arena that owns the message, or None.
inline google::protobuf::Arena* GetMaybeArenaPointer(const Message& self) { return self.GetArena(); }

/// Writes the message at the start of `target`, and returns the number of bytes.
inline std::uint8_t* InternalSerializeWithCachedSizesToArray(const Message& self, std::uint8_t* target) {
  return self.SerializeWithCachedSizesToArray(target);
}

}  // namespace of_messages

namespace of_each_message {

/// Makes sure that the default instance is ready.
template <class T>
void InitAsDefaultInstance() {
  (void)T::default_instance().GetDescriptor();
}

template <class T>
const T* internal_default_instance() {
  return &T::default_instance();
}

}  // namespace of_each_message
}  // namespace protobuf_adapters
