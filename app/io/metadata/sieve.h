#pragma once

#include "io/image/description.h"
#include "io/image/options.h"
#include "io/metadata/fields.h"

#include <QSet>

namespace texelview::io {

/// Decides which fields go into one output, and keeps count of the rest.
class Sieve {
public:
    Sieve(KeptMetadata kept, const Changes& changes) : kept_(kept), changes_(changes) {}

    /// `isText` says that its value may be a name, which keywords would then give away.
    bool keeps(Field field, const QByteArray& value = {}, bool isText = false);
    /// Of a field that it keeps: without what programs add to it that may be private.
    QByteArray cleaned(const QString& name, const QByteArray& value);
    /// For what would have been kept, had it been read or understood.
    void lose(const QString& what);
    /// With a crop, bytes that we do not understand could show what was cut away.
    bool mayShowPicture(const QByteArray& value) const;

    const Changes& changes() const { return changes_; }
    /// Keywords that were sifted before these names were met must be sifted again.
    bool knowsPrivateNames() const { return !privateNames_.isEmpty(); }
    /// The kinds that were left out as private or unknown, in words.
    QStringList withheld() const;
    /// Sentences on the rest of what was left out.
    QStringList remarks() const;

private:
    bool allows(FieldKind kind) const;
    bool isTrue(Needs needs) const;
    void notePrivateNames(const QByteArray& value, FieldKind kind);
    FieldKind kindOfKeyword(const QByteArray& keyword) const;

    KeptMetadata kept_;
    Changes changes_;
    QHash<QByteArray, FieldKind> privateNames_;
    QSet<FieldKind> withheld_;
    QStringList untrue_;
    QStringList lost_;
};

} // namespace texelview::io
