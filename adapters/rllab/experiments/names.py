"""The old module names under which the experiment code appears."""

_HERE = "gymport.adapters.rllab.experiments"
_TF = "sandbox.rocky.tf"

_ALGORITHMS = f"{_HERE}.training.algorithms"
_BASELINES = f"{_HERE}.models.baselines"
_CONJUGATE_GRADIENT = f"{_HERE}.training.conjugate_gradient"
_DISTRIBUTIONS = f"{_HERE}.models.distributions"
_FIRST_ORDER = f"{_HERE}.training.first_order"
_NONLINEARITIES = f"{_HERE}.models.nonlinearities"
_POLICIES = f"{_HERE}.models.policies"
_SAMPLERS = f"{_HERE}.sampling.samplers"
_TF_MODELS = f"{_HERE}.tf.models"
_TF_TRAINING = f"{_HERE}.tf.training"
_UPDATES = f"{_HERE}.training.updates"

_HVP = "FiniteDifferenceHvp PerlmutterHvp"
_PLOTTER = {f"{_HERE}.training.plotter": "init_plot init_worker update_plot"}

# The modules that are the same under `rllab` and under `sandbox.rocky.tf`.
_SHARED = {
    "core.parameterized": {f"{_HERE}.models.parameters": "Parameterized"},
    "distributions.base": {_DISTRIBUTIONS: "Distribution"},
    "distributions.categorical": {_DISTRIBUTIONS: "Categorical"},
    "distributions.diagonal_gaussian": {_DISTRIBUTIONS: "DiagonalGaussian"},
    "policies.base": {_POLICIES: "Policy StochasticPolicy"},
}

NAMES: dict[str, str | dict[str, str]] = {
    **{f"{root}.{name}": entry for root in ("rllab", _TF) for name, entry in _SHARED.items()},
    "rllab.algos.base": {f"{_HERE}.training.base": "Algorithm RLAlgorithm"},
    "rllab.algos.batch_polopt": {
        f"{_HERE}.training.base": "BatchPolopt",
        _SAMPLERS: "BaseSampler BatchSampler",
    },
    "rllab.algos.npo": {_ALGORITHMS: "NPO"},
    "rllab.algos.trpo": {_ALGORITHMS: "TRPO"},
    "rllab.algos.util": {_SAMPLERS: "center_advantages shift_advantages_to_positive"},
    "rllab.algos.vpg": {_ALGORITHMS: "VPG"},
    "rllab.baselines.base": {_BASELINES: "Baseline"},
    "rllab.baselines.linear_feature_baseline": {_BASELINES: "LinearFeatureBaseline"},
    "rllab.baselines.zero_baseline": {_BASELINES: "ZeroBaseline"},
    "rllab.core.network": {f"{_HERE}.models.network": "MLP"},
    "rllab.misc.instrument": {
        f"{_HERE}.launching.launcher": "run_experiment_lite timestamp",
        f"{_HERE}.launching.stubs": (
            "StubAttr StubBase StubClass StubMethodCall StubObject concretize stub"
        ),
        f"{_HERE}.launching.variants": "VariantDict VariantGenerator variant",
        "gymport.adapters.rllab.console": "query_yes_no",
    },
    "rllab.misc.krylov": {_CONJUGATE_GRADIENT: "cg"},
    "rllab.optimizers.conjugate_gradient_optimizer": {
        _CONJUGATE_GRADIENT: f"ConjugateGradientOptimizer {_HVP}"
    },
    "rllab.optimizers.first_order_optimizer": {_FIRST_ORDER: "FirstOrderOptimizer"},
    "rllab.optimizers.minibatch_dataset": {_FIRST_ORDER: "BatchDataset"},
    "rllab.plotter": _PLOTTER,
    "rllab.plotter.plotter": _PLOTTER,
    "rllab.policies.categorical_mlp_policy": {_POLICIES: "CategoricalMLPPolicy"},
    "rllab.policies.gaussian_mlp_policy": {_POLICIES: "GaussianMLPPolicy"},
    "rllab.sampler.base": {_SAMPLERS: "BaseSampler Sampler"},
    "rllab.sampler.parallel_sampler": f"{_HERE}.sampling.parallel_sampler",
    "rllab.sampler.stateful_pool": {
        f"{_HERE}.sampling.pool": "SharedGlobal StatefulPool singleton_pool",
        f"{_HERE}.sampling.progress": "ProgBarCounter",
    },
    f"{_TF}.algos.batch_polopt": {_TF_TRAINING: "BatchPolopt"},
    f"{_TF}.algos.npo": {_TF_TRAINING: "NPO"},
    f"{_TF}.algos.trpo": {_TF_TRAINING: "TRPO"},
    f"{_TF}.algos.vpg": {_TF_TRAINING: "VPG"},
    f"{_TF}.core.network": {_TF_MODELS: "MLP"},
    f"{_TF}.envs.base": {f"{_HERE}.tf.envs": "TfEnv to_tf_space"},
    f"{_TF}.envs.vec_env_executor": {f"{_HERE}.tf.envs": "VecEnvExecutor"},
    f"{_TF}.optimizers.conjugate_gradient_optimizer": {
        _TF_TRAINING: "ConjugateGradientOptimizer",
        _CONJUGATE_GRADIENT: _HVP,
    },
    f"{_TF}.optimizers.first_order_optimizer": {_TF_TRAINING: "FirstOrderOptimizer"},
    f"{_TF}.policies.categorical_mlp_policy": {_TF_MODELS: "CategoricalMLPPolicy"},
    f"{_TF}.policies.gaussian_mlp_policy": {_TF_MODELS: "GaussianMLPPolicy"},
    f"{_TF}.samplers.batch_sampler": {f"{_HERE}.tf.samplers": "BatchSampler"},
    f"{_TF}.samplers.vectorized_sampler": {f"{_HERE}.tf.samplers": "VectorizedSampler"},
    # Launchers import these libraries to name an activation or an update rule.
    "lasagne.nonlinearities": _NONLINEARITIES,
    "lasagne.updates": {
        _UPDATES: (
            "adagrad=Adagrad adam=Adam momentum=Momentum nesterov_momentum=NesterovMomentum "
            "rmsprop=RMSProp sgd=GradientDescent"
        )
    },
    "tensorflow": {
        _NONLINEARITIES: "identity sigmoid tanh",
        f"{_HERE}.tf.sessions": (
            "ConfigProto GPUOptions=ConfigProto InteractiveSession=Session Session "
            "global_variables_initializer initialize_all_variables=global_variables_initializer "
            "reset_default_graph variable_scope"
        ),
        "gymport.adapters.rllab.seeding": "set_random_seed=seed_weights",
    },
    "tensorflow.nn": {_NONLINEARITIES: "elu leaky_relu relu sigmoid softmax softplus tanh"},
    "tensorflow.train": {
        _UPDATES: (
            "AdamOptimizer=Adam GradientDescentOptimizer=GradientDescent MomentumOptimizer=Momentum"
        )
    },
}

_OTHER_POLICY = (
    "gymport has GaussianMLPPolicy and CategoricalMLPPolicy. For another kind of policy, train on "
    "to_gymnasium(env) with a current library such as Stable-Baselines3."
)
_OTHER_OPTIMIZER = (
    "gymport has ConjugateGradientOptimizer for TRPO and FirstOrderOptimizer for VPG."
)

REFUSED: dict[str, str] = {
    "rllab.baselines": "Use LinearFeatureBaseline or ZeroBaseline, or subclass Baseline.",
    "rllab.optimizers": _OTHER_OPTIMIZER,
    "rllab.policies": _OTHER_POLICY,
    f"{_TF}.optimizers": _OTHER_OPTIMIZER,
    f"{_TF}.policies": _OTHER_POLICY,
}
