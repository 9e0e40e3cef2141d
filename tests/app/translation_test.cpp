// A made-up language goes the whole way: out of the source, through Qt's tools, and into the window.
#include "app/driver.h"
#include "support/needs.h"
#include "ui/desktop/translation.h"
#include "ui/export/export_dialog.h"

#include <QComboBox>
#include <QLibraryInfo>
#include <QProcess>
#include <QTreeWidget>

using namespace texel;
using namespace texelview;

namespace {

QStringList textsIn(const QWidget& window) {
    QStringList texts;
    for (const QObject* object : window.findChildren<QObject*>()) {
        for (const char* property : {"text", "title", "toolTip", "accessibleName", "placeholderText"})
            texts << object->property(property).toString();
        if (const auto* box = qobject_cast<const QComboBox*>(object))
            for (int i = 0; i < box->count(); ++i)
                texts << box->itemText(i);
        if (const auto* tree = qobject_cast<const QTreeWidget*>(object))
            for (int i = 0; i < tree->topLevelItemCount(); ++i)
                texts << tree->topLevelItem(i)->text(0);
    }
    return texts;
}

} // namespace

class TranslationTest : public QObject {
    Q_OBJECT

private slots:
    void noWordIsLeftInEnglish() {
        NEED(QFile::exists(TEXELVIEW_TRANSLATE) && QFile::exists(TEXELVIEW_BUILD_DIR),
             "the source and build folders");
        NEED(QFile::exists(QLibraryInfo::path(QLibraryInfo::BinariesPath) + "/lupdate"), "Qt's lupdate");
        const QDir folder(qEnvironmentVariable("XDG_DATA_HOME") + "/texelview/translations");
        QVERIFY(folder.mkpath("."));
        QFile file(folder.filePath("texelview_de.ts"));
        const QStringList arguments{file.fileName(), TEXELVIEW_BUILD_DIR};
        QCOMPARE(QProcess::execute(TEXELVIEW_TRANSLATE, arguments), 0);
        QVERIFY(file.open(QIODevice::ReadWrite));
        const QRegularExpression entry(R"(<source>([^<]*)</source>\s*<translation type="unfinished">)");
        const QString translated =
            QString::fromUtf8(file.readAll()).replace(entry, R"(<source>\1</source><translation>«\1»)");
        QVERIFY(file.resize(0) && file.write(translated.toUtf8()) > 0 && file.flush());
        QCOMPARE(QProcess::execute(TEXELVIEW_TRANSLATE, arguments), 0);
        QLocale::setDefault(QLocale::German);
        installTranslation();

        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("1.png", opaqueNoise({20, 20}))}));
        for (const StepInfo& info : stepCatalog())
            if (info.syntax == Syntax::List)
                user.trigger(QString("add-") + info.name.data());
        QVERIFY(user.settle());
        QStringList texts =
            textsIn(user.window) + textsIn(ExportDialog(nullptr, *user.workspace().images.current(), {}, {},
                                                        {}, ExportScope::Folder));
        for (const StepInfo& info : stepCatalog())
            user.steps().add(makeStep(info.kind));
        texts << textsIn(user.window);

        const QRegularExpression notWords("«.*»( \\(\\S+\\)$)?|<[^>]*>|\\S*1\\.png|^/\\S+$|CPU "
                                          "\\(.*\\)|PSNR|SSIM|FLIP|PNG|RGB|JPEG|TIFF|WebP|AVIF|BMP|PFM|"
                                          "OpenEXR|NumPy|CSV|Markdown|LaTeX|\\b(" +
                                              io::writableExtensions().join('|') + ")\\b",
                                          QRegularExpression::DotMatchesEverythingOption);
        QStringList left;
        for (const QString& text : texts)
            if (QString(text).remove(notWords).contains(QRegularExpression("[A-Za-z]{3}")))
                left << text;
        left.removeDuplicates();
        QVERIFY2(left.isEmpty(), qPrintable(left.join(" | ")));
        QVERIFY(texts.contains("«Gaussian blur»"));
    }
};

TEXELVIEW_WINDOW_TEST_MAIN(TranslationTest)
#include "translation_test.moc"
