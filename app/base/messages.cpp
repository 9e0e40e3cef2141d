#include "base/messages.h"
#include <QLocale>

#include "base/path.h"

namespace texelview {

void refuse(const QString& message) {
    throw texel::Error(readable(message).toStdString());
}

QString messageOf(const std::exception_ptr& failure) {
    try {
        std::rethrow_exception(failure);
    } catch (const std::bad_alloc&) {
        return "not enough memory";
    } catch (const std::exception& error) {
        const QString message = readable(losslessText(error.what())).replace('\n', ' ');
        return message.contains(QChar::ReplacementCharacter) ? message + " (part of that text is not UTF-8)"
                                                             : message;
    }
}

QString engineWords(std::string_view english) {
    return QCoreApplication::translate("Steps", std::string(english).c_str());
}

QString firstFewOf(const QStringList& names) {
    constexpr int few = 3;
    if (names.size() <= few + 1)
        return names.join(", ");
    return Text::tr("%1 and %2 more").arg(names.first(few).join(", "), QString::number(names.size() - few));
}

QString capitalized(QString text) {
    return text.replace(0, 1, text.left(1).toUpper());
}

QString bytesText(std::int64_t bytes) {
    return QLocale().formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat);
}

} // namespace texelview
