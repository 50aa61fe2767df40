// Turns QEMU's bochs display into an Intel Tiger Lake GPU, as far as sysfs, udev and control groups can tell.
// Its render node is a real one, and answers only DRM's generic calls.
#include <drm/drm_drv.h>
#include <drm/drm_file.h>
#include <drm/drm_gem.h>
#include <drm/drm_ioctl.h>
#include <linux/module.h>
#include <linux/pci.h>

DEFINE_DRM_GEM_FOPS(operations);
static const struct drm_driver drm = {
    .driver_features = DRIVER_GEM | DRIVER_RENDER, .fops = &operations, .name = "lab_gpu", .desc = "lab", .date = "0"};

static int take(struct pci_dev* pci, const struct pci_device_id* id) {
    struct drm_device* device = drm_dev_alloc(&drm, &pci->dev);
    if (IS_ERR(device))
        return PTR_ERR(device);
    pci->vendor = 0x8086;
    pci->device = 0x9a49;
    pci_set_drvdata(pci, device);
    return drm_dev_register(device, 0);
}

static void leave(struct pci_dev* pci) {
    drm_dev_unregister(pci_get_drvdata(pci));
    drm_dev_put(pci_get_drvdata(pci));
    pci->vendor = 0x1234;
    pci->device = 0x1111;
}

static const struct pci_device_id ids[] = {{PCI_DEVICE(0x1234, 0x1111)}, {}};
static struct pci_driver lab_gpu = {.name = "i915", .id_table = ids, .probe = take, .remove = leave};
module_pci_driver(lab_gpu);
MODULE_DESCRIPTION("A stand-in GPU");
MODULE_LICENSE("GPL");
