// The formats of the optional module, and what happens without it.
#include "app/program.h"
#include "io/many_parts.h"
#include "support/needs.h"
#include "support/public_samples.h"

#include <QJsonArray>
#include <QMimeDatabase>
#include <QTest>

using namespace texelview;
using namespace texelview::io::test;

#define NEED_MODULE()                                                                                        \
    NEED(QFile::exists(QCoreApplication::applicationDirPath() + "/../lib/texelview/texelview-oiio"),         \
         "the module that scripts/add-module builds")

class ModuleTest : public QObject {
    Q_OBJECT

private slots:
    void readsStoredValuesUnderAnyName() {
        NEED_MODULE();
        const Files files;
        const texel::Image image = [&] {
            files.add("texture", targaFile(2, 1, QByteArray::fromHex("010203ff 0a141e80")));
            return files.image("texture");
        }();
        QCOMPARE(QByteArray(image.row<char>(0), 8).toHex(), "030201ff1e140a80");
    }

    void readsPublicFiles_data() {
        QTest::addColumn<QString>("described");
        QTest::newRow("left.dpx") << "dpx 80x60 1023";
        QTest::newRow("with-thumbnail.psd") << "psd 200x150 0";
        QTest::newRow("bc7.dds") << "dds 256x256 0";
        QTest::newRow("rgba-rle.tga") << "tga 200x32 0";
    }
    void readsPublicFiles() {
        NEED_MODULE();
        FETCH_SAMPLES();
        const Files files;
        QVERIFY(QFile::copy(samples + "../cases/public/" + QTest::currentDataTag(), files.filePath("whole")));
        const QJsonObject info = Run(files, "info whole --json").json();
        QTEST(QString("%1 %2x%3 %4")
                  .arg(info["format"].toString())
                  .arg(info["width"].toInt())
                  .arg(info["height"].toInt())
                  .arg(info["white"].toInt()),
              "described");
        files.add("half", files.bytes("whole").left(files.bytes("whole").size() / 2));
        const Run damaged = Run::underMemoryCap(files, "info half");
        QVERIFY2(damaged.refused("half: "), qPrintable(damaged.outcome()));
    }

    void scansAreComparedByTheirRescaledValues() {
        NEED_MODULE();
        FETCH_SAMPLES();
        const auto against = [&](const char* name) {
            const QString folder = samples + "../cases/defaults/";
            return Run(Files(),
                       {"compare", folder + "pet-a.dcm", folder + name, "--json", "--only", "max_abs"})
                .json();
        };
        QCOMPARE(against("pet-b.dcm").value("max_abs"), 600);
        QCOMPARE(against("pet-c.dcm").value("status"), "identical");
    }

    void refusesWhatIsTooLargeOrCutShort() {
        NEED_MODULE();
        const Files files;
        files.add("huge.tga", targaFile(65000, 65000, "few"));
        QVERIFY(Run::underMemoryCap(files, "info huge.tga").refused("65000x65000"));
        files.add("short.tga", targaFile(3000, 3000, "few"));
        const Run run = Run::underMemoryCap(files, "info short.tga");
        QVERIFY2(run.refused("cut short"), qPrintable(run.outcome()));
    }

    void itStartsOnceForAllTheFramesOfAFile() {
        NEED_MODULE();
        const Files files;
        files.add("bin/a.dcm", dicomFile(5));
        files.add("bin/b.dcm", dicomFile(5, 1));
        QVERIFY(QFile::copy(Run::program(), files.filePath("bin/texelview")));
        const QString module = QCoreApplication::applicationDirPath() + "/../lib/texelview/texelview-oiio";
        const QString script =
            QString("#!/bin/sh\necho >>'%1'\nexec '%2' \"$@\"\n").arg(files.filePath("starts"), module);
        QFile::setPermissions(files.add("lib/texelview/texelview-oiio", script.toUtf8()),
                              QFile::ReadOwner | QFile::ExeOwner);
        const Run run(files, {"compare", "bin/a.dcm", "bin/b.dcm", "--all", "--json"}, {}, {},
                      files.filePath("bin/texelview"));
        QCOMPARE(run.json()["summary"].toString(), "5 pairs: 4 identical, 1 differs");
        QCOMPARE(files.bytes("starts").count('\n'), 2);
    }

    void withoutItTheMessageNamesTheFormatAndTheCure() {
        const Files files;
        files.add("bin/a.tga", targaFile(1, 1, "abcd"));
        QVERIFY(QFile::copy(Run::program(), files.filePath("bin/texelview")));
        const Run run(files, {"info", "bin/a.tga"}, {}, {}, files.filePath("bin/texelview"));
        QVERIFY2(run.refused("TGA file") && run.errors.contains("apt install"), qPrintable(run.outcome()));
    }

    void everyTypeInTheDesktopEntryIsDefined() {
        NEED(QFile::exists(TEXELVIEW_PACKAGING), "the source folder");
        NEED_PROGRAM("update-mime-database");
        QFile entry(TEXELVIEW_PACKAGING "/texelview.desktop");
        QFile ours(TEXELVIEW_PACKAGING "/texelview.xml");
        QVERIFY(entry.open(QFile::ReadOnly) && ours.open(QFile::ReadOnly));
        const QString defined = ours.readAll();
        const QStringList types =
            QString(entry.readAll()).section("MimeType=", 1).trimmed().split(';', Qt::SkipEmptyParts);
        QVERIFY(types.size() > 20);
        for (const QString& type : types)
            QVERIFY2(defined.contains("type=\"" + type + '"') ||
                         QMimeDatabase().mimeTypeForName(type).isValid(),
                     qPrintable(type));
    }
};

QTEST_GUILESS_MAIN(ModuleTest)
#include "module_test.moc"
