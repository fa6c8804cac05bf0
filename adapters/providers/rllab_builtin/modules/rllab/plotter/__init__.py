from gymport.adapters.rllab.experiments.training.plotter import init_plot, init_worker, update_plot

__all__ = ["init_plot", "init_worker", "update_plot"]
