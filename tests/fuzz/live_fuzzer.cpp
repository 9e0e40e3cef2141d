// Feeds any bytes to the parsers of live messages. They may refuse with an Error; what they accept must be
// safe to use.
#include "io/live/packed_pixels.h"
#include "io/live/tev_message.h"

#include <texel/error.h>

#include <cstdlib>

using namespace texelview;

namespace {

void fuzzTev(const io::ReadBytes& read, std::size_t available) {
    const io::TevMessage message = io::parseTevMessage(io::readTevPacket(read, [&](std::size_t bytes) {
        if (bytes > available)
            throw texel::Error("no room");
    }));
    if (message.kind != io::TevMessage::Kind::Update)
        return;
    for (const io::TevMessage::Channel& channel : message.channels) {
        for (const std::int64_t pixel : {std::int64_t{0}, message.region.size().pixels() - 1}) {
            [[maybe_unused]] const volatile float value = message.value(channel, pixel);
        }
    }
}

void fuzzOwn(const io::ReadBytes& read, std::size_t) {
    const io::LiveRequest request = io::readLiveRequest(read);
    if (request.size.pixels() > 0 && request.bytes() < 1 << 20 &&
        texel::Image(request.size, request.format).bytes() * request.frames != request.bytes())
        std::abort();
    if (request.isPacked && request.bytes() < 1 << 22) {
        std::vector<std::byte> pixels(request.bytes());
        io::PackedPixels(read, request).read(pixels.data(), pixels.size());
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    for (const auto parser : {fuzzTev, fuzzOwn}) {
        std::size_t done = 0;
        const io::ReadBytes read = [&](void* target, std::size_t bytes) {
            if (bytes > size - done)
                throw texel::Error("it ends");
            std::copy_n(data + std::exchange(done, done + bytes), bytes, static_cast<char*>(target));
        };
        try {
            parser(read, size);
        } catch (const texel::Error&) {
            // A refusal is a right answer.
        }
    }
    return 0;
}
