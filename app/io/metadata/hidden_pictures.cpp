#include "io/metadata/carriers.h"

#include <QByteArrayList>
#include <QtEndian>

#include <algorithm>
#include <cctype>

namespace texelview::io {
namespace {

using namespace std::string_view_literals;

bool holdsSignature(const QByteArray& bytes) {
    // Some cameras spoil a preview's first byte, so a JPEG is also told by the start of its scan.
    constexpr std::array anywhere{"\xff\xd8\xff\xe0"sv, "\xff\xd8\xff\xe1"sv, "\xff\xd8\xff\xdb"sv,
                                  "\xff\xd8\xff\xc4"sv, "\xff\xda\0\x0c\3"sv, "\xff\xda\0\x08\1"sv,
                                  "\x89PNG\r\n"sv,      "GIF87a"sv,           "GIF89a"sv,
                                  "WEBPVP8"sv,          "ftypavif"sv,         "ftypheic"sv,
                                  "ftypmif1"sv,         "JXL \r\n"sv,         "jP  \r\n"sv};
    // Too short, or too common in maker notes, to count elsewhere.
    constexpr std::array atStart{"\xff\xd8\xff"sv, "II*\0"sv, "MM\0*"sv, "v/1\1"sv};
    const std::string_view all(bytes.constData(), bytes.size());
    const bool isBmp =
        all.starts_with("BM") && all.size() > 54 && qFromLittleEndian<quint32>(&all[2]) <= all.size();
    return isBmp || std::ranges::any_of(atStart, [&](auto mark) { return all.starts_with(mark); }) ||
           std::ranges::any_of(anywhere, [&](auto mark) { return all.find(mark) != all.npos; });
}

/// The long stretches of what base64 and hex are made of, without their line breaks and indents.
QByteArrayList encodedRuns(const QByteArray& bytes) {
    constexpr int shortest = 32;
    QByteArrayList runs;
    QByteArray run;
    bool startsLine = false;
    for (const char each : bytes + '.') {
        startsLine = each == '\n' || each == '\r' || (startsLine && (each == ' ' || each == '\t'));
        if (std::isalnum(uchar(each)) || each == '+' || each == '/') {
            run += each;
        } else if (!startsLine) {
            if (run.size() >= shortest)
                runs << run;
            run.resize(0);
        }
    }
    return runs;
}

bool decodesToPicture(const QByteArray& run) {
    // A word beside the code shifts it.
    return std::ranges::any_of(std::array{0, 1, 2, 3}, [&](int shift) {
        return holdsSignature(QByteArray::fromBase64(run.mid(shift))) ||
               holdsSignature(QByteArray::fromHex(run.chopped(shift % 2)));
    });
}

} // namespace

bool holdsPicture(const QByteArray& bytes) {
    return holdsSignature(bytes) || std::ranges::any_of(encodedRuns(bytes), decodesToPicture);
}

bool hasRoomForPicture(const QByteArray& bytes) {
    // 16 by 16 pixels of RGB.
    constexpr qsizetype smallest = 768;
    const bool isText = bytes.isValidUtf8() && std::ranges::none_of(bytes, [](char each) {
                            return each > 0 && each < ' ' && !std::isspace(each);
                        });
    if (!isText)
        return bytes.size() >= smallest;
    return std::ranges::any_of(encodedRuns(bytes),
                               [](const QByteArray& run) { return run.size() >= smallest * 4 / 3; });
}

} // namespace texelview::io
