#include "ui/cell/picture_codec.h"

#include "io/image_file.h"
#include "io/qt_image.h"

namespace texelview {

namespace {

struct Rung {
    int shrink;
    int quality;
};
constexpr std::array<Rung, 9> rungs{
    {{1, 95}, {1, 88}, {1, 75}, {1, 50}, {2, 70}, {2, 45}, {3, 50}, {4, 45}, {8, 45}}};

QByteArray jpegOf(const QImage& picture, Rung rung) {
    const QSize size = (picture.size() / rung.shrink).expandedTo({1, 1});
    const QImage reduced = picture.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    return io::encodeImage("jpg", io::fromQImage(reduced, false), {}, {.quality = rung.quality}).bytes;
}

} // namespace

QByteArray exactRows(const QImage& picture, int top, int count) {
    return io::encodeImage("png", io::fromQImage(picture.copy(0, top, picture.width(), count), false), {}, {})
        .bytes;
}

QByteArray RoughCodec::encode(const QImage& picture, qsizetype mostBytes) {
    QByteArray file = jpegOf(picture, rungs.at(rung_));
    if (file.size() < mostBytes / 2)
        rung_ = std::max(rung_ - 1, 0);
    while (file.size() > mostBytes && rung_ + 1 < std::ssize(rungs))
        file = jpegOf(picture, rungs.at(++rung_));
    return file;
}

} // namespace texelview
