#pragma once

#include <QList>
#include <QString>
#include <numeric>
#include <texel/image.h>

#include <QByteArray>

#include <algorithm>
#include <functional>

namespace clips {

// Moving pictures in whole numbers, so that other programs can be given the very same.

constexpr texel::Size usualSize{320, 192};

/// From 0 to `height` and back.
inline int wave(int place, int height) {
    return std::abs(place % (2 * height) - height);
}

/// Smooth slopes that drift, a textured disc that crosses them, and a flat corner. From 16 to 235.
inline int sceneAt(int x, int y, int time) {
    const int dx = x - 60 - 3 * time;
    const int dy = y - 70 - time;
    if (dx * dx + dy * dy < 45 * 45)
        return 40 + int((unsigned(dx / 3 + 99) * 2654435761U ^ unsigned(dy / 2 + 99) * 40503U) >> 7 & 127) +
               wave(dx + 99, 60);
    return x < 40 && y < 40 ? 128 : 30 + wave(x + 2 * time, 150) * 2 / 3 + wave(2 * y + x / 5 + time, 90);
}

/// Softer, and in coarser steps.
inline int wornAt(int x, int y, int time) {
    return (2 * sceneAt(x, y, time) + sceneAt(x + 1, y, time) + sceneAt(x, y + 1, time)) / 4 / 3 * 3;
}

inline int sharpenedAt(int x, int y, int time) {
    return std::clamp(128 + (sceneAt(x, y, time) - 128) * 9 / 8, 16, 235);
}

using Luma = std::function<int(int x, int y, int time)>;

/// 4:2:0, with a frame for each of the times.
inline QByteArray planesOf(const QList<int>& times, const Luma& luma = sceneAt, texel::Size size = usualSize,
                           const QByteArray& beforeEach = {}) {
    QByteArray bytes;
    for (const int time : times) {
        bytes += beforeEach;
        for (int i = 0; i < size.pixels(); ++i)
            bytes += char(luma(i % size.width, i / size.width, time));
        const int width = (size.width + 1) / 2;
        for (const int plane : {1, 2})
            for (int i = 0; i < width * ((size.height + 1) / 2); ++i)
                bytes += char(108 + wave(plane * (i % width) + i / width + time, 40));
    }
    return bytes;
}

inline QByteArray y4m(const QList<int>& times, const Luma& luma = sceneAt) {
    return QString("YUV4MPEG2 W%1 H%2 F25:1 Ip A1:1 C420mpeg2\n")
               .arg(usualSize.width)
               .arg(usualSize.height)
               .toUtf8() +
           planesOf(times, luma, usualSize, "FRAME\n");
}

inline QList<int> times(int count, int first = 0) {
    QList<int> all(count);
    std::iota(all.begin(), all.end(), first);
    return all;
}

} // namespace clips
