#include "io/metadata/carriers.h"

#include "base/messages.h"
#include "io/support/owned.h"

#include <QScopeGuard>
#include <QXmlStreamReader>

#include <exempi/xmp.h>

#include <algorithm>
#include <cmath>
#include <iostream>

namespace texelview::io {
namespace {

using Packet = Owned<std::remove_pointer_t<XmpPtr>, xmp_free>;
using Text = Owned<std::remove_pointer_t<XmpStringPtr>, xmp_string_free>;

QByteArray bytesOf(const Text& text) {
    return {xmp_string_cstr(text.get()), qsizetype(xmp_string_len(text.get()))};
}

/// A property, or an item, member or qualifier within one.
struct Node {
    QByteArray space;
    /// As in "dc:title[1]/?xml:lang".
    QByteArray path;
    QByteArray value;

    bool isProperty() const { return !path.contains('/') && !path.contains('['); }
    /// The last in its path, without the prefix.
    QString name() const { return QString::fromUtf8(path).section(':', -1).section('[', 0, 0); }
};

/// Each property with what lies within it, in the packet's order.
std::vector<std::vector<Node>> propertiesOf(const Packet& packet) {
    const Owned<std::remove_pointer_t<XmpIteratorPtr>, xmp_iterator_free> iterator(
        xmp_iterator_new(packet.get(), nullptr, nullptr, XMP_ITER_PROPERTIES));
    const Text space(xmp_string_new()), path(xmp_string_new()), value(xmp_string_new());
    std::vector<std::vector<Node>> properties;
    for (std::uint32_t options = 0;
         iterator && xmp_iterator_next(iterator.get(), space.get(), path.get(), value.get(), &options);) {
        Node node{bytesOf(space), bytesOf(path), bytesOf(value)};
        if (node.path.isEmpty())
            continue;
        if (node.isProperty())
            properties.emplace_back();
        else
            node.space = properties.back()[0].space;
        properties.back().push_back(std::move(node));
    }
    return properties;
}

/// A panorama's and its regions' sizes are in pixels, and follow a change of scale.
QByteArray scaled(const Node& node, QSizeF scale) {
    const QString name = node.name();
    const bool isOfRegions = node.path.contains("AppliedToDimensions/");
    const bool isAcross =
        isOfRegions ? name == "w" : name.endsWith("WidthPixels") || name.endsWith("LeftPixels");
    const bool isDown =
        isOfRegions ? name == "h" : name.endsWith("HeightPixels") || name.endsWith("TopPixels");
    if (!isAcross && !isDown)
        return node.value;
    return QByteArray::number(std::round(node.value.toDouble() * (isAcross ? scale.width() : scale.height())),
                              'f', 0);
}

/// False if nothing is left of it.
bool sift(const Packet& packet, const std::vector<Node>& property, Sieve& sieve) {
    const Node& root = property[0];
    const Field own = xmpField(QString::fromUtf8(root.space), root.name());
    std::vector<const Node*> dropped;
    bool keepsAValue = false;
    for (const Node& node : property) {
        const bool isMember = node.path.contains('/');
        const Field field = isMember && own.isKnownAndOpen() ? xmpMember(node.name()) : own;
        if (!sieve.keeps(field, node.value, true)) {
            dropped.push_back(&node);
            continue;
        }
        QByteArray value = sieve.cleaned(node.name(), node.value);
        if (own.needs == Needs::Framing && sieve.changes().geometry == Geometry::Scaled)
            value = scaled(node, sieve.changes().scale);
        if (value != node.value)
            xmp_set_property(packet.get(), node.space, node.path, value, 0);
        keepsAValue |= !value.isEmpty() && node.name() != "lang";
    }
    const bool isKept = keepsAValue && std::ranges::count(dropped, &root) == 0;
    if (!isKept)
        dropped = {&root};
    // From the end, so that the items before keep their numbers.
    std::ranges::reverse(dropped);
    for (const Node* node : dropped)
        if (!xmp_delete_property(packet.get(), node->space, node->path))
            throw texel::Error("a field of its XMP cannot be removed");
    return isKept;
}

/// Exempi recurses without a limit. It mends stray bytes, so they do not end this check either.
bool isShallow(QByteArray packet) {
    constexpr int deepest = 100;
    packet.replace('\0', "");
    for (char& each : packet)
        each = uchar(each) < ' ' ? ' ' : uchar(each) > '~' || each == '&' ? 'x' : each;
    QXmlStreamReader reader(QString::fromLatin1(packet.mid(packet.indexOf('<'))));
    reader.setNamespaceProcessing(false);
    int depth = 0;
    while (!reader.atEnd() && depth <= deepest) {
        reader.readNext();
        depth += int(reader.isStartElement()) - int(reader.isEndElement());
    }
    return !reader.hasError() && depth == 0;
}

QByteArray serialized(const Packet& packet) {
    const Text text(xmp_string_new());
    xmp_serialize(packet.get(), text.get(),
                  XMP_SERIAL_READONLYPACKET | XMP_SERIAL_USECOMPACTFORMAT | XMP_SERIAL_OMITALLFORMATTING, 0);
    // The packet's own name may identify the file, and Exempi has no call to change it.
    QByteArray bytes = bytesOf(text);
    constexpr QByteArrayView about("<rdf:Description rdf:about=\"");
    if (const qsizetype at = bytes.indexOf(about); at >= 0)
        bytes.remove(at + about.size(), bytes.indexOf('"', at + about.size()) - at - about.size());
    return bytes;
}

} // namespace

std::optional<QByteArray> siftedXmp(const QByteArray& given, Sieve& sieve) {
    if (given.isEmpty())
        return given;
    // Exempi has one table of namespaces for the process, and prints its errors.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    const auto restore = qScopeGuard([stream = std::cerr.rdbuf(nullptr)] { std::cerr.rdbuf(stream); });
    static const bool hasStarted = xmp_init();

    const Packet packet(hasStarted && isShallow(given) ? xmp_new(given.constData(), given.size()) : nullptr);
    if (!packet)
        return {};
    bool keepsAny = false;
    for (const std::vector<Node>& property : propertiesOf(packet))
        keepsAny |= sift(packet, property, sieve);
    return keepsAny ? serialized(packet) : QByteArray();
}

} // namespace texelview::io
