#include "io/codecs/video/containers.h"

#include <algorithm>

namespace texelview::io {

using namespace std::string_view_literals;

bool isMp4(std::string_view start) {
    constexpr std::array firstBoxes{"ftyp"sv, "moov"sv, "mdat"sv, "wide"sv, "free"sv, "skip"sv};
    return start.size() >= 12 && std::ranges::count(firstBoxes, start.substr(4, 4)) > 0;
}

int transportPacketBytes(std::string_view start) {
    // Blu-ray and camcorders put a time before each packet.
    for (const std::size_t length : {188, 192}) {
        const auto startsPacket = [&](std::size_t i) { return start[(i + 1) * length - 188] == 0x47; };
        if (start.size() > 3 * length && startsPacket(0) && startsPacket(1) && startsPacket(2))
            return int(length);
    }
    return 0;
}

std::string_view bareCodecOf(std::string_view start) {
    if (start.starts_with("\x12\0\x0a"sv))
        return "obu";
    const std::size_t zeros = start.find_first_not_of('\0');
    if (zeros < 2 || zeros > 3 || start.size() < 8 || start[zeros] != 1)
        return {};
    const auto first = std::uint8_t(start[zeros + 1]);
    const auto isOneOf = [](int value, std::initializer_list<int> values) {
        return std::ranges::count(values, value) > 0;
    };
    if (first == 0xb3)
        return "mpegvideo";
    if (first == 0xb0)
        return "m4v";
    // Each starts with a parameter set, a delimiter or a message.
    if (isOneOf(first, {0x40, 0x42, 0x46, 0x4e}) && start[zeros + 2] == 1)
        return "hevc";
    return isOneOf(first & 0x9f, {6, 7, 9}) ? "h264" : "";
}

bool namesOtherFiles(std::string_view start) {
    constexpr std::array marks{"#EXTM3U"sv,   "ffconcat version"sv, "<MPD"sv,   "[playlist]"sv,
                               "<playlist"sv, "v=0\r\no="sv,        "v=0\no="sv};
    return std::ranges::any_of(marks, [&](std::string_view mark) { return start.find(mark) != start.npos; });
}

} // namespace texelview::io
