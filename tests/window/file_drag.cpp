#include "window/file_drag.hpp"

#include <X11/Xlib.h>

#include <array>

// From glfw3native.h, which would also want the headers of XRandR.
extern "C" Window glfwGetX11Window(GLFWwindow* window);  // NOLINT(readability-identifier-naming)

namespace warplens::test {

struct FileDrag::Connection {
  Display* display = XOpenDisplay(nullptr);
  Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);

  [[nodiscard]] Atom atom(const char* name) const { return XInternAtom(display, name, False); }

  void tell(Window target, const char* message, std::array<unsigned long, 4> words) const {
    XEvent event{};
    event.xclient.type = ClientMessage;
    event.xclient.window = target;
    event.xclient.message_type = atom(message);
    event.xclient.format = 32;
    event.xclient.data.l[0] = static_cast<long>(source);
    for (size_t i = 0; i < words.size(); ++i)
      event.xclient.data.l[i + 1] = static_cast<long>(words.at(i));
    XSendEvent(display, target, False, NoEventMask, &event);
  }
};

FileDrag::FileDrag(GLFWwindow* target, const std::vector<std::string>& files)
    : connection_(std::make_unique<Connection>()) {
  for (const std::string& file : files) uris_ += "file://" + file + "\r\n";
  const Connection& x = *connection_;
  const Window window = glfwGetX11Window(target);
  constexpr unsigned long version = 5UL << 24U;
  XSetSelectionOwner(x.display, x.atom("XdndSelection"), x.source, CurrentTime);
  x.tell(window, "XdndEnter", {version, x.atom("text/uri-list")});
  x.tell(window, "XdndDrop", {0, CurrentTime});
  XFlush(x.display);
}

FileDrag::~FileDrag() { XCloseDisplay(connection_->display); }

bool FileDrag::serve() {
  const Connection& x = *connection_;
  while (XPending(x.display) > 0) {
    XEvent event{};
    XNextEvent(x.display, &event);
    if (event.type == ClientMessage && event.xclient.message_type == x.atom("XdndFinished"))
      return true;
    if (event.type != SelectionRequest) continue;
    const XSelectionRequestEvent request = event.xselectionrequest;
    XChangeProperty(x.display, request.requestor, request.property, request.target, 8,
                    PropModeReplace, reinterpret_cast<const unsigned char*>(uris_.data()),
                    static_cast<int>(uris_.size()));
    event.xselection = {SelectionNotify,
                        0,
                        True,
                        x.display,
                        request.requestor,
                        request.selection,
                        request.target,
                        request.property,
                        request.time};
    XSendEvent(x.display, request.requestor, False, NoEventMask, &event);
  }
  return false;
}

}  // namespace warplens::test
