#include "module/channel.h"
#include "module/protocol.h"

#include <ctime>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <memory>
#include <span>

namespace texelview::module {
namespace {

void sendBytes(const void* data, std::size_t count) {
    for (std::size_t done = 0; done < count;) {
        const auto written = write(socketDescriptor, static_cast<const char*>(data) + done, count - done);
        if (written <= 0)
            _exit(1);
        done += written;
    }
}

/// Never above what is in force.
void limit(int resource, rlim_t most) {
    rlimit now{};
    getrlimit(resource, &now);
    now.rlim_cur = std::min(most, now.rlim_max);
    setrlimit(resource, &now);
}

/// A damaged file may send a decoder round in circles. No sound one comes near this.
void limitTimeFor(std::size_t bytes) {
    limit(RLIMIT_CPU, clock() / CLOCKS_PER_SEC + 20 + bytes / 200'000);
}

} // namespace

const std::string inputPath = "/proc/self/fd/" + std::to_string(fileDescriptor);

void say(const std::string& key, const std::string& value) {
    const std::string message = (key + ' ' + value).substr(0, longestMessage);
    const auto size = std::uint32_t(message.size());
    sendBytes(&size, sizeof size);
    sendBytes(message.data(), size);
}

void say(const std::string& key, double value) {
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%.17g", value);
    say(key, text.data());
}

void fail(const std::string& key, const std::string& why) {
    say(key, why);
    _exit(0);
}

void serve(int frames, const std::function<Pixels(int frame)>& describe) {
    Pixels described{};
    for (std::int32_t request = 0; read(socketDescriptor, &request, sizeof request) == sizeof request;) {
        if (request != pixelsRequest) {
            say("frames", frames);
            if (request < frames)
                described = describe(request);
            say("described");
            continue;
        }
        limitTimeFor(described.bytes);
        // Untouched pages cost nothing, should the file hold less than it claims.
        const std::unique_ptr<void, void (*)(void*)> pixels(std::calloc(described.bytes, 1), std::free);
        if (!pixels)
            throw std::bad_alloc();
        described.read(pixels.get());
        say("pixels");
        sendBytes(pixels.get(), described.bytes);
    }
    _exit(0);
}

} // namespace texelview::module

int main(int argc, char** argv) {
    using namespace texelview::module;
    struct stat file {};
    if (argc != 3 || fstat(fileDescriptor, &file) != 0)
        return 2;
    try {
        const std::span words(argv, argc);
        limit(RLIMIT_CORE, 0);
        // AddressSanitizer's shadow memory would count.
#ifndef __SANITIZE_ADDRESS__
        limit(RLIMIT_DATA, std::stoull(words[2]));
#endif
        limitTimeFor(100 * file.st_size);
        servePlugin(words[1]);
    } catch (const std::bad_alloc&) {
        fail("memory", {});
    } catch (const std::exception& error) {
        fail("damage", error.what());
    }
}
