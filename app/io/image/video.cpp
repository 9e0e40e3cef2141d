#include "io/image/video.h"

#include <texel/error.h>

#include <QRegularExpression>

#include <cmath>

namespace texelview::io {

RawVideo RawVideo::parse(const QString& text) {
    static const QRegularExpression form(R"(^\s*(\d{1,6})\s*[x×]\s*(\d{1,6})\s*(?:,\s*(\w+)\s*)?$)");
    const QRegularExpressionMatch match = form.match(text.toLower());
    if (!match.hasMatch())
        throw texel::Error("expected WxH or WxH,PIXEL_FORMAT, such as 1920x1080,yuv420p10le");
    return {texel::checkedSize(match.captured(1).toInt(), match.captured(2).toInt()),
            match.captured(3).isEmpty() ? "yuv420p" : match.captured(3)};
}

QString RawVideo::text() const {
    return QString("%1x%2,%3").arg(size.width).arg(size.height).arg(pixelFormat);
}

QString timeText(double seconds) {
    const qint64 whole = std::llround(std::min(seconds, 1e12) * 1000);
    const auto padded = [](qint64 number, int digits) {
        return QString("%1").arg(number, digits, 10, QChar('0'));
    };
    const qint64 minutes = whole / 60'000;
    return (minutes < 60 ? QString::number(minutes)
                         : QString::number(minutes / 60) + ':' + padded(minutes % 60, 2)) +
           ':' + padded(whole / 1000 % 60, 2) + '.' + padded(whole % 1000, 3);
}

} // namespace texelview::io
