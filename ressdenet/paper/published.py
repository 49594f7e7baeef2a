"""The figures of the paper's Tables 2 and 3, in percent (Wang, Yao and Tan, 2023)."""

TITLES = {
    "compact": "Compact ResSDE-Net",
    "pretrained": "ResSDE-Net on a pretrained encoder",
    "basic24": "ResSDE-Net",
    "bottleneck24": "ResSDE-Net, bottleneck blocks",
    "plain24": "24 plain layers",
    "sde-net": "SDE-Net",
    "threshold": "Plain network (Threshold)",
    "ensemble": "Deep ensemble",
    "mc-dropout": "MC-dropout",
    "prior-network": "Prior network",
    "bbp": "Bayes by backprop",
    "psgld": "p-SGLD",
}

OUTLIERS = {"mnist": "svhn", "svhn": "cifar10"}
# Accuracy, TNR at TPR 95%, AUROC, detection accuracy, AUPR in and AUPR out.
TABLE_2 = {
    "mnist": {
        "threshold": (99.5, 90.1, 96.8, 92.9, 90.0, 98.7),
        "ensemble": (99.6, 92.7, 98.0, 94.1, 94.5, 99.1),
        "mc-dropout": (99.5, 88.7, 95.9, 92.0, 87.6, 98.4),
        "prior-network": (99.3, 90.4, 94.1, 93.0, 73.2, 98.0),
        "bbp": (99.2, 80.5, 96.0, 91.9, 92.6, 98.3),
        "psgld": (99.3, 94.5, 95.7, 95.0, 75.6, 98.7),
        "basic24": (99.6, 96.3, 99.0, 96.3, 96.8, 99.7),
    },
    "svhn": {
        "threshold": (95.2, 66.1, 94.4, 89.8, 96.7, 84.6),
        "ensemble": (95.4, 66.5, 94.6, 90.1, 97.8, 84.8),
        "mc-dropout": (95.2, 66.9, 94.3, 89.8, 96.7, 84.8),
        "prior-network": (95.0, 66.9, 89.9, 87.4, 92.5, 82.3),
        "bbp": (93.3, 42.2, 90.4, 83.9, 96.4, 73.9),
        "psgld": (94.1, 63.5, 94.3, 87.8, 97.9, 83.9),
        "basic24": (95.5, 80.6, 96.1, 91.2, 98.3, 91.7),
    },
}

MISSING_RATES = (0.1, 0.3, 0.5, 0.7, 0.9)
# Accuracy at those rates, by architecture and whether the ConvCNP repairs. With repair, the paper says cResSDE-Net.
TABLE_3 = {
    "mnist": {
        ("basic24", True): (99.41, 99.04, 97.64, 89.89, 38.95),
        ("basic24", False): (98.82, 92.93, 74.64, 44.02, 16.09),
        ("sde-net", False): (98.87, 94.98, 80.54, 49.25, 14.56),
    },
    "cifar10": {
        ("basic24", True): (79.53, 77.60, 73.70, 65.22, 40.69),
        ("basic24", False): (29.11, 14.80, 12.25, 10.92, 10.89),
        ("sde-net", False): (23.23, 13.11, 10.33, 10.10, 10.18),
    },
    "svhn": {
        ("basic24", True): (94.72, 94.68, 94.46, 93.02, 71.77),
        ("basic24", False): (65.27, 36.21, 24.53, 17.80, 13.73),
        ("sde-net", False): (62.11, 31.22, 22.28, 19.06, 18.18),
    },
}
