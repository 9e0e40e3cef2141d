#pragma once

#include <QCoreApplication>
#include <QStringList>

#include "texel/error.h"
#include <exception>

namespace texelview {

/// For the words of code that is no QObject.
struct Text {
    Q_DECLARE_TR_FUNCTIONS(Text)
};

/// Throws a texel::Error.
[[noreturn]] void refuse(const QString& message);

/// One line for the user.
QString messageOf(const std::exception_ptr& failure);

QString capitalized(QString text);

/// "a, b, c and 4 more"
QString firstFewOf(const QStringList& names);

template <typename Kind>
bool isA(const std::exception_ptr& failure) {
    try {
        std::rethrow_exception(failure);
    } catch (const Kind&) {
        return true;
    } catch (...) {
        return false;
    }
}

/// Translates what a step or a metric says of itself.
QString engineWords(std::string_view english);

/// "1.2 MB"
QString bytesText(std::int64_t bytes);

} // namespace texelview
