#pragma once

#include "app/files.h"
#include "ui/desktop/application.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/theme.h"

#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <QPushButton>
#include <QSettings>
#include <QSignalSpy>
#include <QTest>

/// A real window, and a user's hands and eyes.
class Driver {
public:
    explicit Driver(const texelview::MainWindow::Options& options, bool isFresh = true)
        : freshStart(isFresh), window(options) {
        QObject::connect(&workspace().notifier, &texelview::Notifier::posted, &window,
                         [this](const QString& text) { notices << text; });
        window.resize(1280, 720);
        window.show();
        window.activateWindow();
        isActive = QTest::qWaitForWindowActive(&window);
    }

    texelview::Workspace& workspace() { return window.workspace(); }
    texelview::StepStack& steps() { return workspace().images.current()->steps(); }
    texelview::Scene scene() { return window.view().scene(); }

    [[nodiscard]] bool settle() {
        QCoreApplication::processEvents();
        return QTest::qWaitFor([this] { return !window.work().isRunning(); }, 60000);
    }
    [[nodiscard]] bool open(const QStringList& paths) {
        window.open({paths.begin(), paths.end()});
        return isActive && settle();
    }
    /// What is on screen once all work is done.
    QImage look() {
        return settle() && !window.screenshot().isNull() && settle() ? window.screenshot() : QImage();
    }

    void press(const QKeySequence& keys) {
        window.view().setFocus();
        QTest::keySequence(&window.view(), keys);
    }
    void trigger(const QString& command) { window.findChild<QAction*>(command)->trigger(); }
    template <typename Widget>
    Widget* find(const QString& name) {
        return window.findChild<Widget*>(name);
    }
    QString label(int pane) { return scene().panes.at(pane).content.label; }
    QString text(const QString& label) { return find<QLabel>(label)->text(); }

    /// Acts in the dialog or the menu that opens next.
    static void willAnswer(const std::function<void(QWidget&)>& answer) {
        QTimer::singleShot(0, [answer] {
            QWidget* open = QApplication::activePopupWidget() ? QApplication::activePopupWidget()
                                                              : QApplication::activeModalWidget();
            QVERIFY(open);
            answer(*open);
            // A check that fails must not leave it waiting.
            if (QTest::currentTestFailed())
                open->close();
        });
    }

    /// Answers the file dialog that the next command opens, after accepting any dialog before it.
    static void willChoose(const QString& path, const std::function<void(QWidget&)>& answerFirst = {}) {
        willAnswer([=](QWidget& open) {
            if (auto* dialog = qobject_cast<QFileDialog*>(&open)) {
                QTimer::singleShot(0, [] {
                    if (QWidget* question = QApplication::activeModalWidget();
                        question && question->objectName() == "replaceQuestion")
                        static_cast<QDialog*>(question)->accept();
                });
                dialog->findChild<QWidget*>("fileNameEdit")->setProperty("text", path);
            } else {
                if (answerFirst)
                    answerFirst(open);
                willChoose(path);
            }
            static_cast<QDialog&>(open).accept();
        });
    }

    /// As a click on that entry of a box would.
    static void pick(QWidget& parent, const char* box, const QString& entry) {
        auto* found = parent.findChild<QComboBox*>(box);
        const int index = found->findText(entry, Qt::MatchStartsWith);
        QVERIFY2(found->isVisible() && index >= 0, qPrintable(entry));
        found->setCurrentIndex(index);
        emit found->activated(index);
    }

    /// In the export panel, which it then closes.
    static void runBatch(QWidget& dialog) {
        auto* start = dialog.findChild<QPushButton*>("accept");
        start->click();
        QTRY_VERIFY_WITH_TIMEOUT(start->isEnabled(), 60000);
        dialog.close();
    }

    /// Opens the menu at a point of a widget, and takes that entry.
    static void chooseInMenu(QWidget* widget, QPoint at, const QString& entry,
                             const std::function<void()>& beforeEntry = {}) {
        willAnswer([=](QWidget& menu) {
            const auto actions = menu.actions();
            const auto found = std::ranges::find(actions, entry, &QAction::iconText);
            QVERIFY2(found != actions.end() && (*found)->isEnabled(), qPrintable(entry));
            menu.close();
            if (beforeEntry)
                beforeEntry();
            (*found)->trigger();
        });
        QContextMenuEvent event(QContextMenuEvent::Mouse, at, widget->mapToGlobal(at));
        QApplication::sendEvent(widget, &event);
    }

    static void mouse(QWidget* widget, QEvent::Type type, QPointF at, Qt::MouseButtons held,
                      Qt::KeyboardModifiers modifiers = {}) {
        QMouseEvent event(type, at, widget->mapToGlobal(at),
                          type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton, held, modifiers);
        QApplication::sendEvent(widget, &event);
    }
    static void drag(QWidget* widget, QPointF from, QPointF to, Qt::KeyboardModifiers modifiers = {}) {
        mouse(widget, QEvent::MouseButtonPress, from, Qt::LeftButton, modifiers);
        for (const double along : {0.3, 0.6, 1.0})
            mouse(widget, QEvent::MouseMove, from + (to - from) * along, Qt::LeftButton, modifiers);
        mouse(widget, QEvent::MouseButtonRelease, to, Qt::NoButton, modifiers);
    }
    void wheel(QPointF at, int notches) {
        QWheelEvent event(at, window.view().mapToGlobal(at), {}, {0, 120 * notches}, Qt::NoButton, {},
                          Qt::NoScrollPhase, false);
        QApplication::sendEvent(&window.view(), &event);
    }

    /// Where a point of a pane's image is in the image area, in the desktop's pixels.
    QPointF onScreen(int pane, QPointF point) {
        return scene().panes.at(pane).toFrame(point) / window.devicePixelRatio();
    }
    QRgb colorAt(int pane, QPointF point) {
        const QImage shot = look();
        const QPointF at = scene().panes.at(pane).toFrame(point);
        return shot.pixel(int(at.x()), int(at.y()));
    }
    /// Whether a pane at 100% shows exactly these opaque pixels.
    bool shows(int pane, const texel::Image& image) {
        const QImage shot = look();
        const QPoint corner = scene().panes.at(pane).toFrame({}).toPoint();
        for (int y = 0; y < image.height(); ++y)
            for (int x = 0; x < image.width(); ++x)
                if (const auto* p = image.row<uchar>(y) + 4 * x;
                    shot.pixel(corner + QPoint(x, y)) != qRgb(p[0], p[1], p[2]))
                    return false;
        return true;
    }

    /// So that no test inherits another's settings or unsaved steps.
    struct FreshStart {
        explicit FreshStart(bool isFresh) {
            if (!isFresh)
                return;
            QSettings().clear();
            QDir(qEnvironmentVariable("XDG_DATA_HOME") + "/texelview/unsaved").removeRecursively();
        }
    } freshStart;
    QStringList notices;
    texelview::MainWindow window;
    bool isActive = false;
};

inline const texelview::MainWindow::Options onCpu{.settings = {.backend = {texelview::BackendKind::Cpu}}};

/// Clicks the first button of the notice.
inline void takeOffer(Driver& user) {
    QCoreApplication::processEvents();
    auto* button = user.find<QWidget>("notice")->findChild<QPushButton*>();
    QVERIFY(button && button->isVisible());
    QTest::mouseClick(button, Qt::LeftButton);
    QVERIFY(user.settle());
}

/// Of a pane that shows a flat grey; -1 where it shows no image.
inline int levelShown(Driver& user, int pane = 0) {
    return user.settle() && user.scene().panes.at(pane).content.picture ? qRed(user.colorAt(pane, {4, 4}))
                                                                        : -1;
}

/// False under a driver that is for computing only, and in WSL.
inline bool nvidiaDrawsWindows() {
    QOffscreenSurface surface;
    surface.create();
    QOpenGLContext context;
    return context.create() && context.makeCurrent(&surface) &&
           QByteArray(reinterpret_cast<const char*>(context.functions()->glGetString(GL_VENDOR)))
               .contains("NVIDIA");
}

/// The application, kept away from the user's own settings.
class Desktop {
public:
    Desktop() {
        for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
            qputenv(variable, home_.path().toUtf8());
        // Otherwise senders would take any window that has come through ssh.
        qputenv("TEXELVIEW_SOCKET", home_.filePath("texelview.sock").toUtf8());
        // Xvfb would hand OpenGL to Mesa, with which there is no interop.
        if (texel::Engine::cudaMayWork())
            qputenv("__GLX_VENDOR_LIBRARY_NAME", "nvidia");
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        application_.emplace();
        QLocale::setDefault(QLocale::English);
        texelview::setUpApplication();
    }

private:
    QTemporaryDir home_;
    std::optional<texelview::Application> application_;
};

#define TEXELVIEW_WINDOW_TEST_MAIN(Test)                                                                     \
    int main(int argc, char** argv) {                                                                        \
        const Desktop desktop;                                                                               \
        Test test;                                                                                           \
        return QTest::qExec(&test, argc, argv);                                                              \
    }
