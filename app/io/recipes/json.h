#pragma once

#include "base/path.h"

#include <texel/step.h>

#include <QJsonArray>
#include <QJsonObject>

// Strict reading and readable writing of the JSON that people edit.
namespace texelview::io {

/// A text file of at most 64 MB, in UTF-8 or whatever its byte-order mark says. Errors give the cause only.
QString readText(const Path& path);

/// A value and where it is in its file, so that every refusal can say so.
class Json {
public:
    /// The whole file, which must be an object whose "version" is at most `newest`.
    static Json parse(const QString& text, int newest);

    /// Refuses anything but an object with no keys besides these.
    void allowKeys(const QStringList& keys) const;
    bool has(const QString& key) const { return value_.toObject().contains(key); }
    /// Refuses a key that is missing.
    Json operator[](const QString& key) const;
    /// The items of a list, each placed as "`noun` 1" and so on.
    std::vector<Json> items(const QString& noun, int most) const;
    Json withNote(const QString& note) const { return {value_, place_ + " (" + note + ')'}; }

    bool isText() const { return value_.isString(); }
    QString text() const;
    bool boolean() const;
    double number(texel::Interval range = {-1e300, 1e300}) const;
    int wholeNumber(texel::Interval range) const;
    int choice(std::span<const std::string_view> names) const;
    /// A list of exactly `count`.
    std::vector<double> numbers(int count) const;

    [[noreturn]] void refuse(const QString& cause) const;
    /// Runs `work`, and puts this place before what it throws.
    template <typename Work>
    auto placing(const Work& work) const {
        try {
            return work();
        } catch (const std::exception& error) {
            refuse(QString::fromUtf8(error.what()));
        }
    }

private:
    Json(QJsonValue value, QString place) : value_(std::move(value)), place_(std::move(place)) {}
    QString inside(const QString& name) const { return place_.isEmpty() ? name : place_ + ", " + name; }

    QJsonValue value_;
    QString place_;
};

/// Keys and the JSON text of their values. Qt would sort the keys; people want "step" first.
using JsonFields = QList<std::pair<QString, QString>>;
QString jsonText(const QJsonValue& value);
QString jsonLine(const JsonFields& fields);
/// One field or item a line, indented.
QString jsonBlock(const JsonFields& fields);
QString jsonList(const QStringList& items);

} // namespace texelview::io
