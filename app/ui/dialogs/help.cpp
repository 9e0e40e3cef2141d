#include "ui/dialogs/simple_dialogs.h"

#include "base/messages.h"
#include "ui/widgets/dialog.h"
#include "ui/widgets/theme.h"

#include <QAbstractTextDocumentLayout>
#include <QDialogButtonBox>
#include <QFile>
#include <QListWidget>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace texelview {
namespace {

const QStringList pages{"window",          "stacks",       "video",       "kernels",     "remote",
                        "walk-throughs",   "command-line", "python",      "live",        "formats",
                        "metadata",        "recipes",      "pixel-maths", "performance", "installing",
                        "troubleshooting", "architecture"};

/// Without its pictures, which show the window that is open beside it.
QString markdownOf(const QString& page) {
    QFile file(":/docs/" + page + ".md");
    return file.open(QIODevice::ReadOnly)
               ? QString::fromUtf8(file.readAll()).remove(QRegularExpression(R"(!\[[^\]]*\]\([^)]*\))"))
               : QString();
}

void display(QTextBrowser& browser, const QString& page) {
    browser.setMarkdown(markdownOf(page));
    // A table must escape the bars in its code, and Qt leaves the backslashes in.
    for (QTextCursor at; !(at = browser.document()->find("\\|", at)).isNull();)
        at.insertText("|");
    for (QTextBlock block = browser.document()->begin(); block.isValid(); block = block.next()) {
        if (QTextBlockFormat format = block.blockFormat(); format.headingLevel() > 0) {
            format.setTopMargin(16);
            format.setBottomMargin(4);
            QTextCursor(block).setBlockFormat(format);
        }
    }
    for (QTextFrame* frame : browser.document()->rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setBorderCollapse(true);
            format.setBorderBrush(QColor(0x4c4c4c));
            format.setCellPadding(5);
            table->setFormat(format);
        }
    }
}

void scrollToHeading(QTextBrowser& browser, const QString& anchor) {
    static const QRegularExpression punctuation(R"([^\w -])");
    for (QTextBlock block = browser.document()->begin(); block.isValid(); block = block.next())
        if (block.blockFormat().headingLevel() > 0 &&
            block.text().toLower().remove(punctuation).replace(' ', '-') == anchor)
            return browser.verticalScrollBar()->setValue(
                int(browser.document()->documentLayout()->blockBoundingRect(block).top()));
}

} // namespace

void showManual(QWidget* parent) {
    auto* dialog = new Dialog(parent, Text::tr("Manual"), {1000, 760});
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* contents = new QListWidget;
    auto* browser = new QTextBrowser;
    contents->setAccessibleName(Text::tr("Contents"));
    browser->setAccessibleName(dialog->windowTitle());
    browser->setOpenLinks(false);
    browser->document()->setDocumentMargin(14);
    for (const QString& page : pages)
        contents->addItem(markdownOf(page).section('\n', 0, 0).mid(2));
    contents->setFixedWidth(contents->sizeHintForColumn(0) + 24);
    auto* row = new QHBoxLayout;
    row->addWidget(contents);
    row->addWidget(browser, 1);
    dialog->column().addLayout(row);
    QObject::connect(contents, &QListWidget::currentRowChanged, browser,
                     [browser](int index) { display(*browser, pages.value(index)); });
    QObject::connect(browser, &QTextBrowser::anchorClicked, contents, [contents, browser](const QUrl& link) {
        if (const auto index = pages.indexOf(link.fileName().remove(".md")); index >= 0)
            contents->setCurrentRow(int(index));
        scrollToHeading(*browser, link.fragment());
    });
    contents->setCurrentRow(0);
    dialog->show();
}

void showAbout(QWidget* parent) {
    Dialog dialog(parent, Text::tr("About"));
    auto* logo = new QLabel;
    logo->setPixmap(icon("texelview").pixmap(QSize(64, 64), dialog.devicePixelRatio()));
    for (QLabel* label :
         {logo, plainLabel("Texelview " TEXELVIEW_VERSION, "title"),
          plainLabel(Text::tr("See what a filter does to an image, and how images differ."), "hint")})
        dialog.column().addWidget(label, 0, Qt::AlignHCenter);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    dialog.column().addWidget(buttons);
    dialog.exec();
}

} // namespace texelview
