#pragma once

#include <functional>
#include <string>

// The module's end of protocol.h.
namespace texelview::module {

extern const std::string inputPath;

void say(const std::string& key, const std::string& value = {});
void say(const std::string& key, double value);

/// Ends the process.
[[noreturn]] void fail(const std::string& key, const std::string& why);

/// What reads a frame, and the bytes that it needs.
struct Pixels {
    std::size_t bytes;
    std::function<void(void*)> read;
};

/// Answers all requests, for a file of so many frames. `describe` says what one of them is.
[[noreturn]] void serve(int frames, const std::function<Pixels(int frame)>& describe);

/// Each program has its own.
[[noreturn]] void servePlugin(const std::string& plugin);
[[noreturn]] void serveDicom();

} // namespace texelview::module
