#include "io/recipes/json.h"

#include "base/messages.h"
#include "io/files/input_file.h"
#include "io/recipes/step_text.h"

#include <QJsonDocument>
#include <QTextStream>

namespace texelview::io {
namespace {

QStringList joined(const JsonFields& fields) {
    QStringList parts;
    for (const auto& [key, value] : fields)
        parts << jsonText(key) + ": " + value;
    return parts;
}

QString indented(char open, const QStringList& lines, char close) {
    const QString body =
        lines.isEmpty() ? QString() : QString('\n' + lines.join(",\n")).replace("\n", "\n  ") + '\n';
    return open + body + close;
}

} // namespace

QString readText(const Path& path) {
    return QTextStream(readSmallFile(path)).readAll();
}

Json Json::parse(const QString& text, int newest) {
    const QByteArray bytes = text.toUtf8();
    QJsonParseError error;
    const QJsonDocument document = QJsonDocument::fromJson(bytes, &error);
    if (error.error != QJsonParseError::NoError) {
        const QString before = QString::fromUtf8(bytes.left(std::max(error.offset - 1, 0)));
        texelview::refuse(QString("line %1, column %2: not valid JSON: %3")
                              .arg(before.count('\n') + 1)
                              .arg(before.size() - before.lastIndexOf('\n'))
                              .arg(error.errorString()));
    }
    if (!document.isObject())
        texelview::refuse("expected an object in { }");
    Json root(document.object(), {});
    if (const int version = root["version"].wholeNumber({1, 1e9}); version > newest)
        texelview::refuse(QString("version %1 is newer than this Texelview, which reads up to version %2")
                              .arg(version)
                              .arg(newest));
    return root;
}

void Json::refuse(const QString& cause) const {
    texelview::refuse(place_.isEmpty() ? cause : place_ + ": " + cause);
}

void Json::allowKeys(const QStringList& keys) const {
    if (!value_.isObject())
        refuse("expected an object in { }");
    for (const QString& key : value_.toObject().keys())
        if (!keys.contains(key))
            refuse(QString("unknown key \"%1\"; the keys here are %2").arg(key, keys.join(", ")));
}

Json Json::operator[](const QString& key) const {
    if (!has(key))
        refuse(QString("\"%1\" is missing").arg(key));
    return {value_.toObject()[key], inside(key)};
}

std::vector<Json> Json::items(const QString& noun, int most) const {
    if (!value_.isArray())
        refuse("expected a list in [ ]");
    const QJsonArray array = value_.toArray();
    if (array.size() > most)
        refuse(QString("there are %1, and the limit is %2").arg(array.size()).arg(most));
    const QString outer = place_.section(", ", 0, -2);
    std::vector<Json> all;
    for (const QJsonValue item : array)
        all.push_back(
            {item, QString("%1%2 %3").arg(outer.isEmpty() ? outer : outer + ", ", noun).arg(all.size() + 1)});
    return all;
}

QString Json::text() const {
    if (!value_.isString())
        refuse("expected text in quotes, not " + jsonText(value_));
    return value_.toString();
}

bool Json::boolean() const {
    if (!value_.isBool())
        refuse("expected true or false, not " + jsonText(value_));
    return value_.toBool();
}

double Json::number(texel::Interval range) const {
    if (!value_.isDouble())
        refuse("expected a number, not " + jsonText(value_));
    return placing([&] { return parseNumber(numberText(value_.toDouble()), range); });
}

int Json::wholeNumber(texel::Interval range) const {
    const QString typed = numberText(number());
    return placing([&] { return parseWholeNumber(typed, range); });
}

int Json::choice(std::span<const std::string_view> names) const {
    const QString typed = text();
    return placing([&] { return parseChoice(typed, names); });
}

std::vector<double> Json::numbers(int count) const {
    if (value_.toArray().size() != count)
        refuse(QString("expected a list of %1 numbers, not %2").arg(count).arg(jsonText(value_)));
    std::vector<double> values;
    for (const QJsonValue item : value_.toArray())
        values.push_back(Json(item, place_).number());
    return values;
}

QString jsonText(const QJsonValue& value) {
    return QString::fromUtf8(QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact))
        .sliced(1)
        .chopped(1);
}

QString jsonLine(const JsonFields& fields) {
    return '{' + joined(fields).join(", ") + '}';
}

QString jsonBlock(const JsonFields& fields) {
    return indented('{', joined(fields), '}');
}

QString jsonList(const QStringList& items) {
    return indented('[', items, ']');
}

} // namespace texelview::io
