#pragma once

#include <functional>
#include <string>

// The module's end of protocol.h.
namespace texelview::module {

extern const std::string inputPath;

void say(const std::string& key, const std::string& value = {});
void say(const std::string& key, double value);

/// These end the process.
[[noreturn]] void fail(const std::string& key, const std::string& why);
/// Ends the description. If the pixels are wanted, sends what `read` puts in that many bytes.
[[noreturn]] void offerPixels(std::size_t bytes, const std::function<void(void*)>& read);
/// For a frame that the file does not have.
[[noreturn]] void offerNothing();

[[noreturn]] void readWithOpenImageIo(const std::string& plugin, int frame);
[[noreturn]] void readDicom(int frame);

} // namespace texelview::module
