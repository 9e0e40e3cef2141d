#pragma once

#include <QByteArray>
#include <QImage>

namespace texelview {

/// A PNG of those rows.
QByteArray exactRows(const QImage& picture, int top, int count);

/// Makes JPEGs of a size that a link can carry in a frame's time. It starts from what fitted the last.
class RoughCodec {
public:
    /// The picture may be reduced.
    QByteArray encode(const QImage& picture, qsizetype mostBytes);

private:
    int rung_ = 0;
};

} // namespace texelview
