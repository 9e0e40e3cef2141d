#pragma once

#include <functional>
#include <stop_token>
#include <string_view>

namespace texelview::io {

/// Sees what a pipe has given so far: its first bytes and their count. Throws to stop reading.
using PipeCheck = std::function<void(std::string_view start, std::int64_t count)>;

/// A new descriptor of a nameless file with all that the pipe gives. Asked about the same pipe again, it
/// gives the same contents, as a header is read before its pixels.
int drainedCopyOf(int pipe, const std::stop_token& stop, const PipeCheck& check);

} // namespace texelview::io
