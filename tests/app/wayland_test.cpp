// The window in a real compositor. Weston runs nested in the test's X server, where xdotool works its mouse.
#include "app/driver.h"
#include "support/needs.h"

#include <QProcess>

using namespace texelview;

class WaylandTest : public QObject {
    Q_OBJECT

private slots:
    void theWheelZoomsAndPixelsAreTrue() {
        NEED_PROGRAM("weston");
        NEED_PROGRAM("xdotool");
        QCOMPARE(QGuiApplication::platformName(), "wayland");
        const Files files;
        const texel::Image image = opaqueNoise({200, 100});
        Driver user(onCpu);
        user.window.open({files.add("a.png", image)});
        user.workspace().viewModel.setState({.zoom = 1});
        QVERIFY(user.shows(0, image));

        const auto mouse = [](const char* words) {
            return QProcess::execute("xdotool", QString(words).split(' ')) == 0;
        };
        QTRY_VERIFY(mouse("search --class weston mousemove --window %1 630 360 mousemove_relative 2 2") &&
                    user.window.view().underMouse());
        QVERIFY(mouse("click 4"));
        QTRY_VERIFY(user.scene().zoom() > 1);
        QVERIFY(mouse("click --repeat 2 5"));
        QTRY_VERIFY(user.scene().zoom() < 1);
    }
};

int main(int argc, char** argv) {
    WaylandTest test;
    if (QStandardPaths::findExecutable("weston").isEmpty())
        return QTest::qExec(&test, argc, argv);
    const QTemporaryDir runtime;
    qputenv("XDG_RUNTIME_DIR", runtime.path().toUtf8());
    qunsetenv("WAYLAND_DISPLAY");
    QProcess weston;
    weston.start("weston", {"--backend=x11-backend.so", "--use-pixman", "--shell=kiosk-shell.so",
                            "--no-config", "--width=1280", "--height=720", "--socket=test"});
    while (!QFileInfo::exists(runtime.filePath("test")))
        if (weston.waitForFinished(20) || weston.state() == QProcess::NotRunning)
            qFatal("Weston did not start: %s", weston.readAllStandardError().data());
    qputenv("WAYLAND_DISPLAY", runtime.filePath("test").toUtf8());
    qputenv("QT_QPA_PLATFORM", "wayland");

    const Desktop desktop;
    return QTest::qExec(&test, argc, argv);
}

#include "wayland_test.moc"
