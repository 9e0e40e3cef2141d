#include "model/sources/memory_sources.h"

#include <QCoreApplication>
#include <QDateTime>

namespace texelview {

using namespace texel;

PastedSource::PastedSource(io::ImageFile file, Encoding encoding)
    : file_(std::move(file)), encoding_(std::move(encoding)) {
    const qint64 now = QDateTime::currentMSecsSinceEpoch();
    pasted_ = {.bytes = encoding_.bytes.size(), .seconds = now / 1000, .nanoseconds = now % 1000 * 1'000'000};
}

QString PastedSource::name() const {
    return QCoreApplication::translate("PastedSource", "Pasted image");
}

io::ImageFile PastedSource::read(const io::ReadOptions&) {
    return file_;
}

} // namespace texelview
