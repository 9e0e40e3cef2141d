#include "model/sources/memory_sources.h"

#include <QCoreApplication>
#include <QDateTime>

namespace texelview {

using namespace texel;

PastedSource::PastedSource(io::ImageFile file, std::int64_t bytes) : file_(std::move(file)) {
    const qint64 now = QDateTime::currentMSecsSinceEpoch();
    pasted_ = {.bytes = bytes, .seconds = now / 1000, .nanoseconds = now % 1000 * 1'000'000};
}

QString PastedSource::name() const {
    return QCoreApplication::translate("PastedSource", "Pasted image");
}

io::ImageFile PastedSource::read(const io::ReadOptions&) {
    return file_;
}

} // namespace texelview
